//! Label scores for a sliding window of tokens.
//!
//! Each token is looked up once, when it arrives, and adds its weights to itself and to its
//! neighbours. The oldest row of the window has then received all of its own.

use super::Crf;
use super::cache::{Cache, Name};
use super::family::Family;
use super::kernel::{Grid, Kernel};
use super::score::{Number, Score};
use super::section::Row;
use crate::text::Settings;
use crate::text::word::Word;
use crate::wire::{Carver, Key};

/// A token as the scorer reads it.
#[derive(Clone, Copy)]
pub(crate) struct Token<'t> {
    /// The word, and any bytes that may be read after it.
    pub text: &'t [u8],
    pub len: usize,
}

pub(crate) struct Scorer<'w, S: Score> {
    window: &'w mut [S],
    /// The keys of the remembered views, in a ring of tokens.
    history: &'w mut [Key],
    /// The newest token's place in that ring, before it is wrapped.
    newest: usize,
    /// The transitions into one token, for a model in which they depend on the input.
    transitions: &'w mut [S::Stored],
    cache: Option<Cache<'w, S>>,
}

impl<'w, S: Score> Scorer<'w, S> {
    /// Takes all that is left of the workspace.
    pub fn new(crf: &Crf, carver: &mut Carver<'w>) -> Self {
        let pair_rows = if crf.pair_families.is_empty() { 0 } else { crf.grid.labels };
        Self {
            window: carver.take(crf.span() * crf.grid.stride),
            transitions: carver.take(pair_rows * crf.grid.stride),
            history: carver.take(usize::from(crf.header.history) * crf.views.len()),
            newest: 0,
            cache: Cache::new(crf, carver),
        }
    }

    /// Forgets the last sentence.
    #[inline(always)]
    pub fn start(&mut self, crf: &Crf, grid: Grid) -> Option<()> {
        let coming = self.window.get_mut((usize::from(crf.header.ahead) + 1) * grid.stride..)?;
        for (score, edge) in coming.iter_mut().zip(crf.rows::<S>(grid, Row::Edges)) {
            *score = S::wrap(edge.get());
        }
        for distance in (1..crf.header.history).rev() {
            remember(self.history, &mut self.newest, crf)?.fill(Key::outside(-i32::from(distance)));
        }
        Some(())
    }

    /// Slides the window on, and adds what `token` scores by its word alone.
    #[inline(always)]
    pub fn push_word<K: Kernel<S>>(
        &mut self,
        kernel: K,
        (crf, text): (&Crf, &Settings),
        word: &mut Word,
        token: Token,
    ) -> Option<()> {
        let grid = kernel.refine(crf.grid);
        let bias = crf.rows::<S>(grid, Row::Bias);
        let keys = remember(self.history, &mut self.newest, crf)?;
        let mut cached = self.cache.as_mut().and_then(|cache| {
            let name = Name::of(token.text, token.len)?;
            Some((cache.find(name), name, cache))
        });
        if !matches!(cached, Some(((_, true), ..))) {
            let sums = match &mut cached {
                Some((.., cache)) => cache.blank()?,
                None => {
                    kernel.slide(grid, self.window, bias, None)?;
                    &mut *self.window
                }
            };
            word.load(text, token.text.get(..token.len)?);
            for family in crf.word_families {
                family.add_to(kernel, grid, crf.heap, family.view.key(text.seed, word), sums);
            }
            for (key, view) in keys.iter_mut().zip(crf.views) {
                *key = view.key(text.seed, word);
            }
        }
        let Some(((entry, found), name, cache)) = cached else { return Some(()) };
        if !found {
            cache.keep(grid, entry, name, keys)?;
        }
        let (scores, key_bytes) = cache.entry(entry)?;
        for (key, &bytes) in keys.iter_mut().zip(key_bytes.as_chunks::<8>().0) {
            *key = zerocopy::transmute!(bytes);
        }
        kernel.slide(grid, self.window, bias, Some(scores))
    }

    /// Gives the newest token the keys of its other input columns.
    pub fn read_columns<'t>(
        &mut self,
        (crf, text): (&Crf, &Settings),
        word: &mut Word,
        cell: impl Fn(usize) -> &'t [u8],
    ) -> Option<()> {
        let keys = self.history.get_mut(place(crf, self.newest)..)?;
        for (key, view) in keys.iter_mut().zip(crf.views).filter(|(_, view)| !view.reads_word()) {
            word.load(text, cell(view.column()));
            *key = view.key(text.seed, word);
        }
        Some(())
    }

    /// Slides the window on to the place `distance` tokens after the sentence's last.
    #[inline(always)]
    pub fn push_outside<K: Kernel<S>>(&mut self, kernel: K, crf: &Crf, distance: u8) -> Option<()> {
        let grid = kernel.refine(crf.grid);
        remember(self.history, &mut self.newest, crf)?.fill(Key::outside(distance.into()));
        kernel.slide(grid, self.window, crf.rows::<S>(grid, Row::Bias), None)?;
        let edge_row = usize::from(crf.header.behind) + usize::from(distance) - 1;
        let edge = grid.row(crf.rows::<S>(grid, Row::Edges), edge_row)?;
        kernel.add(grid, self.window.get_mut(..grid.stride)?, edge)
    }

    /// Adds what the newest place scores together with the tokens before it. `distance` is how
    /// far it lies after the sentence; what reads nothing nearer is in the edge rows already.
    #[inline(always)]
    pub fn add_context<K: Kernel<S>>(&mut self, kernel: K, crf: &Crf, distance: u8) -> Option<()> {
        for family in crf.context_families.iter().filter(|family| family.reach >= distance) {
            let key = self.key(crf, family)?;
            family.add_to(kernel, kernel.refine(crf.grid), crf.heap, key, self.window);
        }
        Some(())
    }

    /// The scores of the oldest token in the window, and the transitions into it.
    #[inline(always)]
    pub fn oldest<'a, K: Kernel<S>>(
        &'a mut self,
        kernel: K,
        crf: &Crf<'a>,
    ) -> Option<(&'a [S], &'a [S::Stored])> {
        let mut transitions = crf.transitions::<S>();
        if !crf.pair_families.is_empty() {
            self.transitions.iter_mut().zip(transitions).for_each(|(to, &from)| *to = from);
            for family in crf.pair_families {
                let key = self.key(crf, family)?;
                family.add_to(kernel, kernel.refine(crf.grid), crf.heap, key, self.transitions);
            }
            transitions = self.transitions;
        }
        Some((self.window, transitions))
    }

    #[inline(always)]
    fn key(&self, crf: &Crf, family: &Family) -> Option<Key> {
        let mut keys = crf.atoms_of(family)?.iter().map(|atom| {
            let token = place(crf, self.newest.wrapping_sub(atom.back.into()));
            self.history.get(token + usize::from(atom.view)).copied().unwrap_or_default()
        });
        let first = keys.next()?;
        Some(keys.fold(first, Key::then))
    }
}

/// Where a token's keys start in the history.
#[inline(always)]
fn place(crf: &Crf, token: usize) -> usize {
    (token & usize::from(crf.header.history).wrapping_sub(1)) * crf.views.len()
}

/// Room in the history for one more token's keys.
#[inline(always)]
fn remember<'h>(history: &'h mut [Key], newest: &mut usize, crf: &Crf) -> Option<&'h mut [Key]> {
    *newest = newest.wrapping_add(1);
    history.get_mut(place(crf, *newest)..)?.get_mut(..crf.views.len())
}
