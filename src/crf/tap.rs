//! Where the decoder shows its scores to whoever wants more than the best labels.

use zerocopy::IntoBytes;

use super::Token;
use super::score::Score;

/// Takes the scores of each sentence in turn. They are bytes, so that one type serves both widths.
#[cfg_attr(not(feature = "probabilities"), allow(dead_code))]
pub(crate) trait Recorder {
    /// The next tokens have the rows of `emissions`, and `transitions` lead into the first.
    fn record(&mut self, tokens: &[Token], emissions: &[u8], transitions: &[u8]);

    /// The newest token can only have the labels that are `allowed`.
    fn restrict_newest(&mut self, allowed: &dyn Fn(usize) -> bool);

    fn end_sentence(&mut self);
}

/// A recorder, or none. Without the `probabilities` feature it costs nothing.
#[derive(Default)]
pub(crate) struct Tap<'r> {
    #[cfg(feature = "probabilities")]
    pub recorder: Option<&'r mut dyn Recorder>,
    #[cfg(not(feature = "probabilities"))]
    recorder: core::marker::PhantomData<&'r mut dyn Recorder>,
}

impl Tap<'_> {
    #[inline(always)]
    fn tell(&mut self, _news: impl FnOnce(&mut dyn Recorder)) {
        #[cfg(feature = "probabilities")]
        if let Some(recorder) = &mut self.recorder {
            _news(*recorder);
        }
    }

    #[inline(always)]
    pub fn record<S: Score>(
        &mut self,
        tokens: &[Token],
        emissions: &[S],
        transitions: &[S::Stored],
    ) {
        self.tell(|to| to.record(tokens, emissions.as_bytes(), transitions.as_bytes()));
    }

    #[inline(always)]
    pub fn restrict_newest(&mut self, allowed: &dyn Fn(usize) -> bool) {
        self.tell(|to| to.restrict_newest(allowed));
    }

    #[inline(always)]
    pub fn end_sentence(&mut self) {
        self.tell(|to| to.end_sentence());
    }
}
