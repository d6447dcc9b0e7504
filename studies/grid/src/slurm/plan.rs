//! experiment
use super::queue::Waiting;
use crate::Time;
use crate::cluster::{PassRules, Resources, Share, best_fit};
use crate::engine::Nodes;

pub fn knob(name: &str) -> i64 { std::env::var(name).ok().and_then(|it| it.parse().ok()).unwrap_or(0) }
pub struct Plan { now: Time, window: Time, resolution: Time, reserved: Vec<Vec<(Time, Time)>>, mode: i64, ceil: i64 }
impl Plan {
    pub fn new(nodes: &Nodes, now: Time, rules: &PassRules) -> Self {
        Self { now, window: rules.bf_window, resolution: rules.bf_resolution, reserved: vec![Vec::new(); nodes.free().len()], mode: knob("MODE"), ceil: knob("CEIL") }
    }
    fn is_clear(&self, node: usize, start: Time, limit: Time) -> bool {
        self.reserved[node].iter().all(|&(from, to)| to <= start || from > start + limit)
    }
    pub fn could_start(&self, nodes: &Nodes, waiting: &Waiting) -> bool {
        let offers = nodes.offers(waiting.job).filter(|it| self.is_clear(it.node as usize, self.now, waiting.limit));
        nodes.jobs.demand(waiting.job).is_met_by(offers.map(|it| it.cpus))
    }
    pub fn earliest(&self, nodes: &Nodes, waiting: &Waiting) -> Option<(Time, Vec<Share>)> {
        let demand = nodes.jobs.demand(waiting.job);
        let running: Vec<_> = nodes.running().collect();
        let mut times = vec![self.now];
        let mut points = vec![self.now];
        let mut window = 30;
        let mut at = 0;
        while at < running.len() {
            let first = running[at].0;
            at += 1;
            while at < running.len() && self.mode >= 1 && running[at].0 <= first + window { at += 1; }
            window = (window * 2).min(1 << 30);
            points.push(running[at - 1].0);
        }
        times.extend(&points);
        times.extend(self.reserved.iter().flatten().map(|it| it.1).filter(|&it| it > self.now));
        times.sort_unstable();
        times.dedup();
        let mut free: Vec<Resources> = nodes.free().to_vec();
        let mut released = 0;
        for time in times {
            if time > self.now + self.window { break; }
            let upto = if self.mode == 2 { time } else { *points.iter().filter(|&&it| it <= time).max().unwrap() };
            while released < running.len() && running[released].0 <= upto {
                for (node, held) in nodes.held(running[released].1.job, &running[released].1.shares) { free[node] += held; }
                released += 1;
            }
            let offers: Vec<_> = nodes.jobs.class(waiting.job).nodes.ones().filter(|&node| self.is_clear(node, time, waiting.limit)).filter_map(|node| nodes.offer(demand, node, free[node])).collect();
            if let Some(shares) = best_fit(demand, &offers, &nodes.cluster.nodes) { return Some((time, shares)); }
        }
        None
    }
    pub fn occupy(&mut self, _: &Nodes, _: &Waiting, _: &[Share]) {}
    pub fn reserve(&mut self, start: Time, limit: Time, shares: &[Share]) {
        let floor = |time: Time| time - time.rem_euclid(self.resolution);
        let end = if self.ceil == 1 { floor(start + limit + self.resolution - 1) } else { floor(start + limit) };
        for share in shares { self.reserved[share.node as usize].push((floor(start), end.max(floor(start) + self.resolution))); }
    }
}
