//! Principal components, and k-means on the unit sphere.

use rayon::prelude::*;

use super::matrix::{Matrix, dot, normalise};
use crate::host::lanes::{Lanes, WIDTH, add_scaled, flat, flat_mut, larger};
use crate::host::prelude::*;

/// Further directions mostly tell topics apart, and made worse classes for finding names.
const COMPONENTS: usize = 32;
const POWER_ITERATIONS: usize = 12;
const K_MEANS_ITERATIONS: usize = 15;

/// The map from some rows of a matrix to unit points along the principal components of `guides`.
pub(super) fn projection(mut guides: Matrix, seed: u32) -> impl Fn(&Matrix, &[usize]) -> Matrix {
    let mean = guides.mean(&Vec::from_iter(0..guides.len()));
    guides.iter_mut().for_each(|row| add_scaled(row, -1.0, &mean));
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut axes = Matrix::zeros(0, guides.columns);
    for _ in 0..COMPONENTS.min(guides.columns) {
        axes.push(&Vec::from_iter((0..guides.columns).map(|_| random.f32() - 0.5)));
    }
    // axes = orthonormal(guides' * guides * axes), until they settle
    let (turned, mut basis) = (guides.transposed(), axes.transposed());
    for _ in 0..POWER_ITERATIONS {
        basis = orthonormal(turned.times(&guides.times(&basis)).transposed()).transposed();
    }
    move |matrix, rows| {
        let (mut points, mut centred) = (Matrix::zeros(rows.len(), basis.columns), mean.clone());
        for (point, &row) in points.iter_mut().zip(rows) {
            centred.copy_from_slice(matrix.row(row));
            add_scaled(&mut centred, -1.0, &mean);
            basis.weigh_rows(&centred, point);
            normalise(point);
        }
        points
    }
}

/// Gram-Schmidt.
fn orthonormal(mut axes: Matrix) -> Matrix {
    let mut rows = Vec::from_iter(axes.iter_mut());
    while let Some(row) = rows.pop() {
        normalise(row);
        rows.iter_mut().for_each(|other| {
            let overlap = dot(other, row);
            add_scaled(other, -overlap, row);
        });
    }
    axes
}

/// The centres of `count` clusters of `points`, which are at least as many.
pub(super) fn centres(points: &Matrix, count: usize, seed: u64) -> Matrix {
    let mut order = Vec::from_iter(0..points.len());
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    let mut centres = points.select(&order[..count]);
    for _ in 0..K_MEANS_ITERATIONS {
        let classes = nearest(points, &centres);
        // Each centre counts as a point of its own, so that it stays put if it has no others.
        for (point, class) in points.iter().zip(classes) {
            add_scaled(centres.row_mut(class.into()), 1.0, point);
        }
        centres.iter_mut().for_each(normalise);
    }
    centres
}

/// For each point, the number of the centre at the least angle to it.
pub(super) fn nearest(points: &Matrix, centres: &Matrix) -> Vec<u8> {
    let (turned, count) = (centres.transposed(), centres.len());
    let room = || vec![Lanes::ZERO; count.div_ceil(WIDTH)];
    let best = |cosines: &mut Vec<Lanes>, point: usize| {
        turned.weigh_rows(points.row(point), cosines);
        flat_mut(cosines)[count..].fill(f32::MIN);
        let top = cosines.iter().fold(cosines[0], |top, &more| top.zip(more, larger)).fold(larger);
        flat(cosines).iter().position(|&cosine| cosine == top).unwrap_or(0) as u8
    };
    (0..points.len()).into_par_iter().map_init(room, best).collect()
}
