//! Rows of floats, multiplied in a fixed order so that every machine gets the same result.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::host::lanes::{Lanes, WIDTH, add_scaled, flat, flat_mut, multiply};
use crate::host::prelude::*;

pub(super) struct Matrix {
    /// Each row is padded with zeros to whole vectors.
    lanes: Vec<Lanes>,
    pub columns: usize,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { lanes: vec![Lanes::ZERO; rows * columns.div_ceil(WIDTH)], columns }
    }

    fn stride(&self) -> usize {
        self.columns.div_ceil(WIDTH)
    }

    pub fn len(&self) -> usize {
        self.lanes.len() / self.stride()
    }

    pub fn row(&self, row: usize) -> &[Lanes] {
        &self.lanes[row * self.stride()..][..self.stride()]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [Lanes] {
        let stride = self.stride();
        &mut self.lanes[row * stride..][..stride]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Lanes]> {
        self.lanes.chunks(self.stride())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [Lanes]> {
        let stride = self.stride();
        self.lanes.chunks_mut(stride)
    }

    /// Adds a row, and returns it.
    pub fn push(&mut self, numbers: &[f32]) -> &mut [Lanes] {
        let start = self.lanes.len();
        self.lanes.resize(start + self.stride(), Lanes::ZERO);
        flat_mut(&mut self.lanes[start..])[..self.columns].copy_from_slice(numbers);
        &mut self.lanes[start..]
    }

    pub fn select(&self, rows: &[usize]) -> Matrix {
        Matrix { lanes: rows.iter().flat_map(|&row| self.row(row)).copied().collect(), ..*self }
    }

    pub fn mean(&self, rows: &[usize]) -> Vec<Lanes> {
        let (mut mean, share) = (vec![Lanes::ZERO; self.stride()], 1.0 / rows.len() as f32);
        rows.iter().for_each(|&row| add_scaled(&mut mean, share, self.row(row)));
        mean
    }

    pub fn transposed(&self) -> Matrix {
        let mut turned = Matrix::zeros(self.columns, self.len());
        for (at, row) in self.iter().enumerate() {
            turned.iter_mut().zip(flat(row)).for_each(|(to, &cell)| flat_mut(to)[at] = cell);
        }
        turned
    }

    pub fn times(&self, other: &Matrix) -> Matrix {
        let mut product = Matrix::zeros(self.len(), other.columns);
        let rows = product.lanes.par_chunks_mut(other.stride());
        rows.enumerate().for_each(|(row, product)| other.weigh_rows(self.row(row), product));
        product
    }

    /// `product = factors * self`.
    pub fn weigh_rows(&self, factors: &[Lanes], product: &mut [Lanes]) {
        multiply_widely(&flat(factors)[..self.len()], &self.lanes, product);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn multiply_widely(vector: &[f32], matrix: &[Lanes], product: &mut [Lanes]) {
    multiply(vector, matrix, product);
}

pub(super) fn dot(a: &[Lanes], b: &[Lanes]) -> f32 {
    a.iter().zip(b).fold(Lanes::ZERO, |sum, (&a, &b)| sum + a * b).sum()
}

/// Scales `row` to length 1, unless it is all zeros.
pub(super) fn normalise(row: &mut [Lanes]) {
    let length = Lanes::splat(dot(row, row).sqrt().max(f32::MIN_POSITIVE));
    row.iter_mut().for_each(|lanes| *lanes = *lanes / length);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_is_rows_by_columns() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut filled = |rows, columns| {
            let mut matrix = Matrix::zeros(0, columns);
            for _ in 0..rows {
                matrix.push(&Vec::from_iter((0..columns).map(|_| f32::from(random.i8(..)))));
            }
            matrix
        };
        for columns in [1, 8, 21, 59] {
            let (a, b) = (filled(3, 13), filled(13, columns));
            for (product, row) in a.times(&b).iter().zip(a.iter()) {
                let expected = Vec::from_iter(b.transposed().iter().map(|column| dot(row, column)));
                assert_eq!(flat(product)[..columns], expected);
            }
        }
    }
}
