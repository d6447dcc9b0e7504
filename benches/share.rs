//! The cost of a pick, and of a leave with a join, against the number of clients.
//! `scripts/ratios.py share` prints each as a ratio to `stride`'s.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;
use std::time::Duration;

use criterion::{Bencher, BenchmarkId, Criterion, SamplingMode};
use gridsweep::core::{Seed, timed};
use gridsweep::share::{Spread, registry};
use weighted_rs::{RoundrobinWeight, SmoothWeight, Weight};

type Picker = Box<dyn FnMut(&mut [usize])>;

/// Stride as it is usually written: a heap of (pass, client), and a stride of 2^40 / weight.
fn binary_heap(weights: &[u64]) -> Picker {
    let strides: Vec<u64> = weights.iter().map(|weight| (1 << 40) / weight).collect();
    let mut heap: BinaryHeap<Reverse<(u64, usize)>> =
        strides.iter().copied().zip(0..).map(Reverse).collect();
    Box::new(move |picks| {
        picks.fill_with(|| {
            let Reverse((pass, client)) = &mut *heap.peek_mut().unwrap();
            *pass += strides[*client];
            *client
        })
    })
}

fn weighted_rs(mut scheduler: impl Weight<Item = usize> + 'static, weights: &[u64]) -> Picker {
    weights.iter().enumerate().for_each(|(client, &weight)| scheduler.add(client, weight as isize));
    Box::new(move |picks| picks.fill_with(|| scheduler.next().unwrap()))
}

fn picker(name: &str, weights: &[u64]) -> Picker {
    match name {
        "binary-heap" => binary_heap(weights),
        "weighted-rs-smooth" => weighted_rs(SmoothWeight::new(), weights),
        "weighted-rs-round-robin" => weighted_rs(RoundrobinWeight::new(), weights),
        _ => {
            let mut scheduler = registry().build_named(name).unwrap();
            scheduler.start(weights, Seed(1));
            Box::new(move |picks| scheduler.pick_each(picks))
        }
    }
}

fn time_picks(bencher: &mut Bencher, picker: &mut Picker) {
    let mut picks = [0; 4096];
    bencher.iter_custom(|count| {
        let lengths = (0..count).step_by(picks.len()).map(|done| (count - done).min(4096) as usize);
        timed(|| lengths.for_each(|length| picker(black_box(&mut picks[..length])))).1
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();
    let mut names: Vec<String> = registry().descriptions().map(|it| it.name.clone()).collect();
    names.sort_by_key(|name| name != "stride");
    let outsiders = ["binary-heap", "weighted-rs-smooth", "weighted-rs-round-robin"];

    for clients in (1..=6).map(|power| 10_usize.pow(power)) {
        let weights = Spread::Uniform.draw(clients, 32 * clients as u64, Seed(1));
        let mut group = criterion.benchmark_group("pick");
        group.sampling_mode(SamplingMode::Flat);
        for name in names.iter().map(String::as_str).chain(outsiders) {
            // Built only if the filter lets it run, and kept so that samples go on through the period.
            let mut picker = LazyCell::new(|| picker(name, &weights));
            group.bench_function(BenchmarkId::new(name, clients), |bencher| {
                time_picks(bencher, &mut picker)
            });
        }
        drop(group);

        let mut group = criterion.benchmark_group("leave-join");
        group.sampling_mode(SamplingMode::Flat);
        for name in &names {
            let mut rng = Seed(2).rng();
            let mut scheduler = LazyCell::new(|| {
                let mut scheduler = registry().build_named(name).unwrap();
                scheduler.start(&weights, Seed(1));
                scheduler
            });
            group.bench_function(BenchmarkId::new(name, clients), |bencher| {
                let scheduler = &mut **scheduler;
                bencher.iter(|| {
                    let client = rng.below(clients);
                    scheduler.leave(client);
                    scheduler.join(client, weights[client]);
                })
            });
        }
    }
}
