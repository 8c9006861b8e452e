//! Numbers and indices in glTF's JSON, which are checked as they are read and followed.

use std::{fmt, marker::PhantomData};

use serde::{Deserialize, Deserializer};

use super::schema::Document;
use crate::{Fault, error::Result};

/// A count or a size, which glTF lets a file write as `3` or `3.0`. It fits 32 bits, so the product
/// of two fits 64.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let fits = f64::from(number as u32) == number;
        fits.then_some(Self(number as usize))
            .ok_or_else(|| format!("{number} is not a whole number from 0 to {}", u32::MAX))
    }
}

/// A number that is finite as an `f32`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Real(pub f32);

impl TryFrom<f64> for Real {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let fits = (number as f32).is_finite();
        fits.then_some(Self(number as f32)).ok_or_else(|| format!("{number:e} is too large"))
    }
}

/// An optional number or array from the file, with glTF's default for it.
pub trait Or<T> {
    fn or_else_use(self, default: T) -> T;
}

impl Or<f32> for Option<Real> {
    fn or_else_use(self, default: f32) -> f32 {
        self.map_or(default, |number| number.0)
    }
}

impl<const N: usize> Or<[f32; N]> for Option<[Real; N]> {
    fn or_else_use(self, default: [f32; N]) -> [f32; N] {
        self.map_or(default, |numbers| numbers.map(|number| number.0))
    }
}

/// An object in one of the document's lists.
pub trait Listed: Sized {
    const LIST: &'static str;
    fn list(document: &Document) -> &[Self];
}

/// An index into the list of `T`. It prints as its place, such as `accessors[3]`.
pub struct Id<T>(pub usize, PhantomData<fn() -> T>);

impl<T: Listed> Id<T> {
    pub fn new(index: usize) -> Self {
        Self(index, PhantomData)
    }

    pub fn get(self, document: &Document) -> Result<&T> {
        let list = T::list(document);
        list.get(self.0).ok_or_else(|| {
            Fault::invalid(format_args!("{self} does not exist: there are {}", list.len()))
        })
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T: Listed> fmt::Display for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}[{}]", T::LIST, self.0)
    }
}

impl<'de, T> Deserialize<'de> for Id<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Whole::deserialize(deserializer).map(|index| Self(index.0, PhantomData))
    }
}
