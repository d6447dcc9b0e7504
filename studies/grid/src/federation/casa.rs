//! The community-aware scheduling algorithm (Huang et al. 2013), which has no broker.
//!
//! A job's home sends REQUEST to k peers and to itself. Each that can run the job answers ACCEPT
//! with a response time T: the job's time there, plus its queued work for each processor, plus
//! 1 / k of the work that it has accepted but not yet been given. The home draws one of them in
//! proportion to 1 / T, and sends ASSIGN.
//!
//! Each period, a site sends INFORM for its older jobs. A peer accepts if both its T and its
//! queue's mean age are lower, and the same draw picks among those that do.

use std::collections::VecDeque;

use gridsweep_core::{Key, Kind, Rng, Seed, Settings, Size, keys};

use super::network::Network;
use super::offers::Offers;
use super::roster::{seconds_for, work};
use super::{Dispatcher, Entry, earlier};
use crate::world::to_f64;
use crate::{Grid, Request, Scope, Time};

const PEERS: Key<usize> =
    Key::new("peers", Kind::Whole(1, 4096), "k, the random sites asked about each job").or("4");
const RESCHEDULE: Key<bool> =
    Key::new("reschedule", Kind::Flag, "Whether waiting jobs are offered again").or("true");
const PERIOD: Key<Time> =
    Key::new("period", Kind::Whole(1, 1_000_000_000), "Seconds between rounds of that").or("300");

/// A job is offered at most once in this many periods.
const PERIODS_BETWEEN_OFFERS: Time = 4;

pub(super) fn entry() -> Entry {
    let summary = "Sites bid for each other's jobs, and move those that wait";
    super::entry("casa", summary, |parameters| {
        let period = parameters.get(&RESCHEDULE).then(|| parameters.get(&PERIOD));
        Ok(Casa::new(parameters.get(&PEERS), period, 0, Seed(0)))
    })
    .parameters(keys![PEERS, RESCHEDULE, PERIOD])
    .citation("Huang et al. 2013")
    .random()
    .memory(memory)
}

fn memory(parameters: &Settings, size: Size) -> u64 {
    /// The most open auctions that the estimate allows for. An auction stays open only for as long
    /// as one message takes, so there are seldom many at once.
    const MANY_AUCTIONS: u64 = 1 << 20;
    let bidders = size.resources.min(parameters.get(&PEERS) as u64 + 1);
    let auction = 2 * size_of::<Auction>() as u64 + size_of::<Bid>() as u64 * bidders;
    let offers = Offers::BYTES_A_JOB * size.items;
    super::memory(parameters, size) + offers + auction * size.items.min(MANY_AUCTIONS)
}

struct Casa {
    peers: usize,
    /// The seconds between rounds of INFORM, unless there are none.
    period: Option<Time>,
    rng: Rng,
    /// The sites, in an order that each draw of peers shuffles further.
    deck: Vec<usize>,
    /// For each site, the work of the open auctions that it has accepted.
    promised_work: Vec<i128>,
    /// The jobs whose REQUEST is on its way, in the order due.
    submissions: VecDeque<Submission>,
    /// The jobs whose ACCEPTs are on their way, in the order due.
    auctions: VecDeque<Auction>,
    /// The bids of those auctions, end to end.
    bids: VecDeque<Bid>,
    next_round: Option<Time>,
    /// The sites that accept the job in hand.
    bidders: Vec<usize>,
    /// The weights of the draw in hand.
    weights: Vec<f64>,
}

struct Submission {
    /// When the peers get the REQUEST.
    due: Time,
    request: Request,
}

struct Auction {
    /// When the answers are in.
    due: Time,
    request: Request,
    /// The site that holds the job.
    initiator: usize,
    /// How many sites accepted.
    bids: usize,
    purpose: Purpose,
}

#[derive(PartialEq)]
enum Purpose {
    Submission,
    Migration,
}

/// A site's ACCEPT.
struct Bid {
    site: usize,
    /// The job's work there.
    work: i128,
    /// 1 / T.
    weight: f64,
}

impl Dispatcher for Casa {
    fn begin(&mut self, grid: &Grid, scope: &Scope) {
        *self = Self::new(self.peers, self.period, grid.sites().len(), scope.seed);
    }

    fn moves_waiting_jobs(&self) -> bool {
        self.period.is_some()
    }

    fn arrive(&mut self, grid: &mut Grid, network: &mut Network, request: Request) {
        self.submissions.push_back(Submission { due: grid.now() + network.latency(), request });
    }

    fn act(&mut self, grid: &mut Grid, network: &mut Network) -> Option<Time> {
        let now = grid.now();
        let round_is_due = self.next_round.take_if(|round| *round <= now).is_some();
        // A round follows each period in which anything happened, so an idle grid costs nothing.
        if let Some(period) = self.period
            && self.next_round.is_none()
            && (network.has_activity(now) || !self.auctions.is_empty())
        {
            self.next_round = Some(now - now.rem_euclid(period) + period);
        }

        while let Some(Submission { request, .. }) =
            self.submissions.pop_front_if(|submission| submission.due <= now)
        {
            self.find_bidders(grid, &request);
            self.open(grid, network, request, request.home as usize, Purpose::Submission);
        }
        if round_is_due && let Some(period) = self.period {
            let mut offers = Vec::new();
            for site in 0..grid.sites().len() {
                network.offer_older_jobs(site, now, PERIODS_BETWEEN_OFFERS * period, &mut offers);
                self.reschedule(grid, network, site, &offers);
            }
        }
        while let Some(auction) = self.auctions.pop_front_if(|auction| auction.due <= now) {
            self.close(grid, network, auction);
        }

        let next_submission = self.submissions.front().map(|submission| submission.due);
        let next_auction = self.auctions.front().map(|auction| auction.due);
        earlier(earlier(next_submission, next_auction), self.next_round)
    }
}

/// Whether a site could run a job with the processors that it has up now.
fn is_able(grid: &Grid, site: usize, request: &Request) -> bool {
    request.width <= grid.up(site) && grid.can_run(site, request)
}

impl Casa {
    fn new(peers: usize, period: Option<Time>, sites: usize, seed: Seed) -> Self {
        Self {
            peers,
            period,
            rng: seed.rng(),
            deck: (0..sites).collect(),
            promised_work: vec![0; sites],
            submissions: VecDeque::new(),
            auctions: VecDeque::new(),
            bids: VecDeque::new(),
            next_round: None,
            bidders: Vec::new(),
            weights: Vec::new(),
        }
    }

    /// Sends a message to `count` random other sites. Those that get it and can run the job become
    /// the bidders.
    fn ask_peers(&mut self, grid: &mut Grid, from: usize, count: usize, request: &Request) {
        // One more is drawn than is needed, in case the sender is among them.
        let drawn = (count + 1).min(self.deck.len());
        for position in 0..drawn {
            let other = position + self.rng.below(self.deck.len() - position);
            self.deck.swap(position, other);
        }
        self.bidders.clear();
        for &peer in self.deck[..drawn].iter().filter(|&&site| site != from).take(count) {
            grid.count_messages(1);
            if grid.is_reachable(from) && grid.is_reachable(peer) && is_able(grid, peer, request) {
                self.bidders.push(peer);
            }
        }
    }

    /// Sends REQUEST for a new job, and finds its bidders. There is always at least one.
    fn find_bidders(&mut self, grid: &mut Grid, request: &Request) {
        let home = request.home as usize;
        let sites = grid.sites().len();
        self.ask_peers(grid, home, self.peers, request);
        if is_able(grid, home, request) {
            self.bidders.push(home);
        }
        if self.bidders.is_empty() {
            self.ask_peers(grid, home, sites, request);
        }
        if self.bidders.is_empty() {
            // Failures leave no site able, so the job waits at one that can run it once repaired.
            let mut home_first = std::iter::once(home).chain(0..sites);
            let site = home_first.find(|&site| grid.can_run(site, request));
            self.bidders.push(site.expect("a site that can run the job"));
        }
    }

    /// The T that a site answers for a job that would take `duration` there.
    #[inline]
    fn response_time(&self, grid: &Grid, network: &Network, site: usize, duration: Time) -> f64 {
        let likely_work = to_f64(self.promised_work[site]) / self.peers as f64;
        let work_ahead = network.roster().queued_work(site) + likely_work;
        duration as f64 + seconds_for(grid, site, work_ahead)
    }

    /// The T of a job at the site where it is queued.
    fn time_if_kept(&self, grid: &Grid, network: &Network, site: usize, request: &Request) -> f64 {
        if request.width > grid.up(site) {
            // Nobody knows when the site will be repaired.
            return f64::INFINITY;
        }
        // The job is part of the queued work, and does not wait for itself.
        let duration = grid.estimated_duration(site, request);
        let own_work = to_f64(work(request.width, duration));
        self.response_time(grid, network, site, duration) - seconds_for(grid, site, own_work)
    }

    /// Sends INFORM for the jobs that a site offers, and puts to auction those that a peer accepts.
    fn reschedule(
        &mut self,
        grid: &mut Grid,
        network: &mut Network,
        site: usize,
        jobs: &[Request],
    ) {
        let now = grid.now();
        let mean_age = network.roster().mean_age(site, now);
        for &request in jobs {
            let time_if_kept = self.time_if_kept(grid, network, site, &request);
            self.ask_peers(grid, site, self.peers, &request);
            let mut bidders = std::mem::take(&mut self.bidders);
            bidders.retain(|&peer| {
                let duration = grid.estimated_duration(peer, &request);
                self.response_time(grid, network, peer, duration) < time_if_kept
                    && network.roster().mean_age(peer, now) < mean_age
            });
            self.bidders = bidders;
            if !self.bidders.is_empty() && network.withdraw(grid, &request, site) {
                self.open(grid, network, request, site, Purpose::Migration);
            }
        }
    }

    /// Opens an auction: each bidder sends ACCEPT with its T as it is now. The job counts towards
    /// every bidder's promised work until the winner is drawn.
    fn open(
        &mut self,
        grid: &mut Grid,
        network: &Network,
        request: Request,
        initiator: usize,
        purpose: Purpose,
    ) {
        for &site in &self.bidders {
            let duration = grid.estimated_duration(site, &request);
            let weight = 1.0 / self.response_time(grid, network, site, duration);
            let work = work(request.width, duration);
            self.promised_work[site] += work;
            self.bids.push_back(Bid { site, work, weight });
            grid.count_messages(usize::from(site != initiator));
        }
        let due = grid.now() + network.latency();
        let bids = self.bidders.len();
        self.auctions.push_back(Auction { due, request, initiator, bids, purpose });
    }

    /// Draws the winner, and sends it ASSIGN with the job.
    fn close(&mut self, grid: &mut Grid, network: &mut Network, auction: Auction) {
        self.bidders.clear();
        self.weights.clear();
        for bid in self.bids.drain(..auction.bids) {
            self.promised_work[bid.site] -= bid.work;
            self.bidders.push(bid.site);
            self.weights.push(bid.weight);
        }
        let winner = self.bidders[self.rng.weighted(&self.weights)];
        if winner == auction.initiator {
            network.keep(auction.request, winner);
        } else {
            network.send(grid, auction.request, winner);
        }
        if auction.purpose == Purpose::Migration {
            grid.count_migration();
        }
    }
}
