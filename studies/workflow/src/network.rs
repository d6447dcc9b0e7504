//! How long data takes between two machines.

use std::sync::Arc;

/// How much data a link moves in a unit of time.
#[derive(Debug, Clone, PartialEq)]
pub enum Bandwidth {
    /// The same between any two machines. It is infinite if data takes no time.
    Uniform(f64),
    /// A row for each sender, with a column for each receiver. The diagonal is not used.
    Pairs(Arc<[f64]>),
}

/// The links between the machines.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    bandwidth: Bandwidth,
    latency: f64,
    machines: usize,
    mean_bandwidth: f64,
    greatest_bandwidth: f64,
}

impl Network {
    /// The network of this many machines. Every bandwidth between two must be over 0.
    pub fn new(machines: usize, bandwidth: Bandwidth, latency: f64) -> Self {
        let (mean_bandwidth, greatest_bandwidth) = match &bandwidth {
            Bandwidth::Uniform(all) => (*all, *all),
            Bandwidth::Pairs(_) if machines == 1 => (f64::INFINITY, f64::INFINITY),
            Bandwidth::Pairs(pairs) => {
                let cells = pairs.iter().enumerate().filter(|(cell, _)| cell % (machines + 1) != 0);
                let links = cells.map(|(_, &bandwidth)| bandwidth);
                let count = machines * (machines - 1);
                (links.clone().sum::<f64>() / count as f64, links.fold(0.0, f64::max))
            }
        };
        Self { bandwidth, latency, machines, mean_bandwidth, greatest_bandwidth }
    }

    /// The links' bandwidth.
    pub fn bandwidth(&self) -> &Bandwidth {
        &self.bandwidth
    }

    /// The time that any transfer takes beside moving its data.
    pub fn latency(&self) -> f64 {
        self.latency
    }

    /// How many machines it joins.
    pub fn machines(&self) -> usize {
        self.machines
    }

    /// Whether a transfer takes equally long between any two machines.
    #[inline]
    pub fn is_uniform(&self) -> bool {
        matches!(self.bandwidth, Bandwidth::Uniform(_))
    }

    /// The time to send `data`, which is 0 within a machine.
    #[inline]
    pub fn transfer(&self, data: f64, from: usize, to: usize) -> f64 {
        if from == to { 0.0 } else { self.latency + self.moving(data, from, to) }
    }

    /// The part of a transfer between two machines in which their links are busy.
    #[inline]
    pub(crate) fn moving(&self, data: f64, from: usize, to: usize) -> f64 {
        match &self.bandwidth {
            Bandwidth::Uniform(all) => data / all,
            Bandwidth::Pairs(pairs) => data / pairs[from * self.machines + to],
        }
    }

    /// The time to send `data` at the mean bandwidth between two different machines.
    #[inline]
    pub fn mean_transfer(&self, data: f64) -> f64 {
        self.latency + data / self.mean_bandwidth
    }

    /// The least time to send `data` between two different machines.
    #[inline]
    pub(crate) fn least_transfer(&self, data: f64) -> f64 {
        self.latency + data / self.greatest_bandwidth
    }
}
