//! Doubles that carry their rounding error along, so that the order of a sum does not show in its result.

use std::ops::{Add, Mul};

#[derive(Clone, Copy)]
pub struct Precise {
    rounded: f64,
    error: f64,
}

impl Precise {
    pub const ZERO: Self = Self { rounded: 0.0, error: 0.0 };

    pub fn value(self) -> f64 {
        // The error of an infinite sum is NaN.
        if self.rounded.is_finite() { self.rounded + self.error } else { self.rounded }
    }
}

impl From<f64> for Precise {
    fn from(rounded: f64) -> Self {
        Self { rounded, error: 0.0 }
    }
}

impl Add for Precise {
    type Output = Self;

    /// Knuth's two-sum.
    fn add(self, other: Self) -> Self {
        let rounded = self.rounded + other.rounded;
        let share = rounded - self.rounded;
        let error = (self.rounded - (rounded - share)) + (other.rounded - share);
        Self { rounded, error: self.error + (error + other.error) }
    }
}

impl Mul for Precise {
    type Output = Self;

    /// Dekker's product, since wasm has no fused multiply-add.
    fn mul(self, other: Self) -> Self {
        let halves = |value: f64| {
            let scaled = value * 134_217_729.0;
            let high = scaled - (scaled - value);
            (high, value - high)
        };
        let ((a, b), (c, d)) = (halves(self.rounded), halves(other.rounded));
        let rounded = self.rounded * other.rounded;
        let error = ((a * c - rounded) + a * d + b * c) + b * d;
        Self { rounded, error: error + self.rounded * other.error + self.error * other.rounded }
    }
}
