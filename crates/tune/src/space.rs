//! All the candidates that a text stands for, and how new ones are drawn.

use gridsweep_core::{Algorithm, AnyStudy, Call, Declaration, Result, Rng, Value, require};

use crate::template::{Slot, Template};
use crate::{Domain, Parameter};

const MAX_PARAMETERS: usize = 32;

/// A position from 0 to 1 for each parameter.
pub(crate) type Point = Vec<f64>;

/// An algorithm with the parameters that are to be tuned.
pub(crate) struct Space {
    pub parameters: Vec<Parameter>,
    /// The algorithm with those parameters left at their defaults, if they all have one.
    pub defaults: Option<Algorithm>,
    template: Template,
}

impl Space {
    pub fn parse(text: &str, study: &dyn AnyStudy) -> Result<Self> {
        let template = Template::parse(text)?;
        let slots = template.slots();
        require!(slots.len() <= MAX_PARAMETERS, "at most {MAX_PARAMETERS} parameters can be tuned");
        let defaults = resolve(&template.without_slots(), study).ok();
        let mut parameters = Vec::new();
        for slot in slots {
            let declaration = declaration(slot, defaults.as_ref())?;
            let domain = Domain::parse(&slot.written, declaration)
                .map_err(|error| error.at(format_args!("`{}={}`", slot.key, slot.written)))?;
            let is_ambiguous = slots.iter().filter(|other| other.key == slot.key).count() > 1;
            let name = if is_ambiguous {
                format!("{}.{}", slot.owner, slot.key)
            } else {
                slot.key.clone()
            };
            let is_new = parameters.iter().all(|earlier: &Parameter| earlier.name != name);
            require!(is_new, "`{name}` is to be tuned in two places; tune one at a time");
            parameters.push(Parameter { name, domain });
        }
        Ok(Self { parameters, defaults, template })
    }

    /// Each parameter's value at a point.
    pub fn values(&self, point: &[f64]) -> Vec<Value> {
        self.parameters.iter().zip(point).map(|(it, &position)| it.domain.value(position)).collect()
    }

    /// The algorithm at a point. It fails if the values do not go together.
    pub fn algorithm(&self, point: &[f64], study: &dyn AnyStudy) -> Result<Algorithm> {
        resolve(&self.template.fill(self.values(point).iter().map(Value::literal)), study)
    }
}

fn resolve(text: &str, study: &dyn AnyStudy) -> Result<Algorithm> {
    study.algorithm(&Call::parse(text)?)
}

/// The declaration of a slot's parameter, if it can be found. A user's program declares none.
fn declaration(slot: &Slot, defaults: Option<&Algorithm>) -> Result<Option<&'static Declaration>> {
    let mut parts = defaults.into_iter().flat_map(Algorithm::parts);
    match parts.find(|part| part.description.name == slot.owner) {
        Some(owner) if owner.custom.is_none() => {
            owner.parameters.key("parameter", &slot.key).map(Some)
        }
        _ => Ok(None),
    }
}

/// Any point, each as likely as any other.
pub(crate) fn anywhere(parameters: &[Parameter], rng: &mut Rng) -> Point {
    parameters.iter().map(|_| rng.unit()).collect()
}

/// Points that cover each parameter evenly: a Latin hypercube.
pub(crate) fn spread_out(parameters: &[Parameter], count: usize, rng: &mut Rng) -> Vec<Point> {
    let mut points = vec![Point::new(); count];
    for _ in parameters {
        for (stratum, point) in points.iter_mut().enumerate() {
            point.push((stratum as f64 + rng.unit()) / count as f64);
        }
        rng.shuffle(&mut points);
    }
    points
}

/// A point about `radius` away from `centre` in each range. A list of choices has no order, so its
/// position is instead drawn afresh, with a chance of twice `radius`.
pub(crate) fn near(parameters: &[Parameter], centre: &[f64], radius: f64, rng: &mut Rng) -> Point {
    let mut point = Point::new();
    for (parameter, &position) in parameters.iter().zip(centre) {
        point.push(match parameter.domain {
            Domain::Range { .. } => (position + radius * rng.normal()).clamp(0.0, 1.0),
            Domain::Choices(_) if rng.chance(2.0 * radius) => rng.unit(),
            Domain::Choices(_) => position,
        });
    }
    point
}

/// How unlike two points are. Another choice from a list counts as much as the whole of a range.
pub(crate) fn distance(parameters: &[Parameter], one: &[f64], other: &[f64]) -> f64 {
    let mut distance = 0.0;
    for (Parameter { domain, .. }, (&one, &other)) in parameters.iter().zip(one.iter().zip(other)) {
        distance += match domain {
            Domain::Range { .. } => (one - other).abs(),
            Domain::Choices(_) => f64::from(domain.value(one) != domain.value(other)),
        };
    }
    distance
}
