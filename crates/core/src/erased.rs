//! A study with its types erased, so that the runner needs to know none by name.

use std::sync::Arc;

use crate::family::Family;
use crate::tables::Tables;
use crate::worker::TypedWorker;
use crate::{
    About, Algorithm, Builtin, Call, Description, Draw, Inputs, Interface, Metric, MetricSet,
    Program, Referee, Referees, Registry, Result, Scenario, Seed, Settings, SimdLevel, Sketched,
    Study, Template, Vocabulary, Worker, require,
};

/// Makes a user's program into one that is called as the given study calls programs.
pub type DefineProgram<'a> = &'a dyn Fn(&dyn AnyStudy) -> Result<Arc<dyn Program>>;

/// Any study, with its algorithms. Every [`Registry`] is one.
pub trait AnyStudy: Send + Sync {
    /// The study's keys and metrics.
    fn about(&self) -> &'static About;

    /// What they mean to a reader of results.
    fn vocabulary(&self) -> Vocabulary;

    /// The experiments that it comes with.
    fn experiments(&self) -> &'static [Builtin];

    /// A first algorithm in Python, if it has one.
    fn template(&self) -> Option<Template>;

    /// What is known of each of its algorithms.
    fn algorithms(&self) -> Vec<&Description>;

    /// Looks up a call's name and checks its parameters. It starts no program.
    fn algorithm(&self, call: &Call) -> Result<Algorithm>;

    /// How a user's program is called.
    fn interface(&self) -> Interface;

    /// The same study, with a user's program as one more algorithm of it, and of each study whose
    /// algorithms it takes as parameters.
    fn with_program(&self, name: &str, define: DefineProgram) -> Result<Arc<dyn AnyStudy>>;

    /// The programs that make its instances or score its plans.
    fn referees(&self) -> &Referees;

    /// The same study with one more metric, which a user's program gives.
    fn with_metric(&self, metric: Metric, program: Arc<dyn Program>) -> Result<Arc<dyn AnyStudy>>;

    /// The same study, which looks among `others` for the algorithms that it takes as parameters.
    fn linked_to(&self, others: &[Arc<dyn AnyStudy>]) -> Arc<dyn AnyStudy>;

    /// Checks a scenario, and reads its files.
    fn scenario(
        &self,
        settings: Settings,
        options: &Settings,
        inputs: &mut Inputs,
    ) -> Result<Scenario>;

    /// Checks the scenario whose one instance is in `tables`.
    fn scenario_of_tables(
        &self,
        settings: Settings,
        options: &Settings,
        tables: Tables,
    ) -> Result<Scenario>;

    /// One of a scenario's instances, as data.
    fn tables(&self, scenario: &Scenario, root: Seed, index: u64) -> Result<Tables>;

    /// What may differ between a scenario's instances, if a counterexample can be sought there.
    fn family(&self, scenario: &Scenario) -> Option<Family>;

    /// An instance of a scenario's family, as data.
    fn tables_of_sketch(&self, scenario: &Scenario, sketched: Sketched) -> Result<Tables>;

    /// The metrics of a plan for one of a scenario's instances.
    fn score(&self, scenario: &Scenario, draw: Draw, plan: &Tables) -> Result<Vec<Option<f64>>>;

    /// Makes a worker, with which one thread runs `algorithms`. All of its seeds derive from
    /// `root`.
    fn worker<'a>(
        &self,
        algorithms: &'a [Algorithm],
        root: Seed,
        simd: SimdLevel,
    ) -> Box<dyn Worker + 'a>;
}

impl<S: Study> AnyStudy for Registry<S> {
    fn about(&self) -> &'static About {
        self.about
    }

    fn vocabulary(&self) -> Vocabulary {
        S::vocabulary()
    }

    fn experiments(&self) -> &'static [Builtin] {
        S::EXPERIMENTS
    }

    fn template(&self) -> Option<Template> {
        S::TEMPLATE
    }

    fn algorithms(&self) -> Vec<&Description> {
        self.descriptions().collect()
    }

    fn algorithm(&self, call: &Call) -> Result<Algorithm> {
        self.resolve(call)
    }

    fn interface(&self) -> Interface {
        S::INTERFACE
    }

    fn with_program(&self, name: &str, define: DefineProgram) -> Result<Arc<dyn AnyStudy>> {
        let mut registry = self.clone();
        registry.add_program(name, define(self)?)?;
        for linked in &mut registry.links {
            // A linked study keeps its own algorithm of that name, which may be a default here. One
            // that cannot take the program goes without it.
            let is_taken = linked.algorithms().iter().any(|it| it.name.eq_ignore_ascii_case(name));
            if !is_taken && let Ok(with_program) = linked.with_program(name, define) {
                *linked = with_program;
            }
        }
        Ok(Arc::new(registry))
    }

    fn referees(&self) -> &Referees {
        &self.referees
    }

    fn with_metric(&self, metric: Metric, program: Arc<dyn Program>) -> Result<Arc<dyn AnyStudy>> {
        let mut referees = self.referees().clone();
        require!(referees.generator.is_none(), "a study in Python has its metrics from `score`");
        let title = format!("the metric `{}`", metric.name);
        referees.scorers.push(Referee::new(title, vec![metric.name.to_string()], program));
        let metrics = [self.about.metrics, &[metric]].concat().leak();
        Ok(Arc::new(self.clone().refereed(About { metrics, ..*self.about }, referees)?))
    }

    fn linked_to(&self, others: &[Arc<dyn AnyStudy>]) -> Arc<dyn AnyStudy> {
        let mut registry = self.clone();
        for other in others.iter().filter(|other| self.takes_algorithms_of(other.about())) {
            registry.link(other.clone());
        }
        Arc::new(registry)
    }

    fn scenario(
        &self,
        settings: Settings,
        options: &Settings,
        inputs: &mut Inputs,
    ) -> Result<Scenario> {
        let (recipe, outline) = S::scenario(settings, options, inputs)?;
        Ok(Scenario::new::<S>(recipe, outline))
    }

    fn scenario_of_tables(
        &self,
        settings: Settings,
        options: &Settings,
        tables: Tables,
    ) -> Result<Scenario> {
        Scenario::of_tables::<S>(settings, options, tables)
    }

    fn tables(&self, scenario: &Scenario, root: Seed, index: u64) -> Result<Tables> {
        scenario.tables::<S>(root, index)
    }

    fn family(&self, scenario: &Scenario) -> Option<Family> {
        S::family(scenario.own::<S>()?)
    }

    fn tables_of_sketch(&self, scenario: &Scenario, sketched: Sketched) -> Result<Tables> {
        S::to_tables(&scenario.sketched::<S>(sketched, &mut S::workspace(SimdLevel::detect())))
    }

    fn score(&self, scenario: &Scenario, draw: Draw, plan: &Tables) -> Result<Vec<Option<f64>>> {
        let workspace = &mut S::workspace(SimdLevel::detect());
        Ok(S::score(&scenario.instance::<S>(draw, workspace), plan, workspace)?.values())
    }

    fn worker<'a>(
        &self,
        algorithms: &'a [Algorithm],
        root: Seed,
        simd: SimdLevel,
    ) -> Box<dyn Worker + 'a> {
        Box::new(TypedWorker::<S>::new(algorithms, root, simd))
    }
}
