//! Streams an input through several threads in constant memory, and keeps the output in order.
//!
//! The input is cut into runs that can be worked on apart. Each run goes to one worker, a block at
//! a time, so even an input with nowhere to cut needs no more memory.

use std::io::{self, Read, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use anyhow::Result;
use nerlet::host::{Error, TextReader, eval};
use nerlet::{Model, Options, Tagger};

use crate::terminal::print_data;

/// A run is not ended before it has this many bytes, so that each is worth a hand-over.
const MIN_RUN_BYTES: usize = 1 << 15;
/// How far before the end of a block a place to cut is looked for.
const CUT_SEARCH_BYTES: usize = 1 << 12;
/// Blocks that may wait for a worker, and results for the writer.
const BACKLOG: usize = 3;

/// Some text of a run.
pub struct Block {
    pub text: Vec<u8>,
    /// Where it starts in the input.
    pub offset: u64,
    pub line: usize,
    pub ends_run: bool,
}

/// What is done with an input. Each thread has a clone.
pub trait Work: Clone + Send {
    /// A place in `text` where one run may end and the next start.
    fn find_cut(&self, text: &[u8]) -> Option<usize>;

    /// Whether the output has escapes of its own for a terminal, and none from the input.
    fn is_styled(&self) -> bool {
        false
    }

    fn process(
        &mut self,
        tagger: &mut Tagger,
        block: Block,
        output: &mut Vec<u8>,
    ) -> Result<(), Error>;
}

/// What a block came to: the output up to any error, and that error.
type Outcome = (Vec<u8>, Result<(), Error>);

/// Does `work` on all of `reader`, and writes the results to standard output.
pub fn stream(
    reader: TextReader<impl Read>,
    threads: usize,
    work: &impl Work,
    tagging: (&Model, Options),
) -> Result<()> {
    thread::scope(|scope| {
        let (inboxes, outboxes): (Vec<_>, Vec<_>) = (0..threads)
            .map(|_| {
                let ((to_worker, blocks), (results, from_worker)) =
                    (sync_channel(BACKLOG), sync_channel(BACKLOG));
                let work = work.clone();
                scope.spawn(move || serve(work, tagging, &blocks, &results));
                (to_worker, from_worker)
            })
            .unzip();
        let (turns, order) = sync_channel(threads * BACKLOG);
        let is_styled = work.is_styled();
        let writer = scope.spawn(move || write_in_order(&order, &outboxes, is_styled));
        let read = deal(reader, work, threads, |worker, block| {
            inboxes[worker].send(block).is_ok() && turns.send(worker).is_ok()
        });
        drop((inboxes, turns));
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(read?)
    })
}

/// Cuts the input into blocks and `send`s each to a worker, for as long as that succeeds.
fn deal(
    mut reader: TextReader<impl Read>,
    work: &impl Work,
    threads: usize,
    send: impl Fn(usize, Block) -> bool,
) -> Result<(), Error> {
    let (mut worker, mut offset, mut run_bytes) = (0, 0, 0);
    loop {
        let (mut text, line) = (Vec::new(), reader.line());
        let more = reader.read(&mut text)?;
        let (len, search_from) = (text.len(), text.len().saturating_sub(CUT_SEARCH_BYTES));
        run_bytes += len;
        let worth_cutting = threads > 1 && run_bytes >= MIN_RUN_BYTES;
        let cut = worth_cutting.then(|| work.find_cut(&text[search_from..])).flatten();
        let rest = cut.map(|cut| text.split_off(search_from + cut));
        if !send(worker, Block { text, offset, line, ends_run: rest.is_some() || !more }) || !more {
            return Ok(());
        }
        offset += len as u64;
        if let Some(text) = rest {
            (worker, run_bytes) = ((worker + 1) % threads, text.len());
            let line = reader.line().saturating_sub(memchr::memchr_iter(b'\n', &text).count());
            if !send(
                worker,
                Block { offset: offset - text.len() as u64, text, line, ends_run: false },
            ) {
                return Ok(());
            }
        }
    }
}

fn serve(
    mut work: impl Work,
    (model, options): (&Model, Options),
    blocks: &Receiver<Block>,
    results: &SyncSender<Outcome>,
) {
    // A small input never reaches most workers, which then need no workspace.
    let Ok(first) = blocks.recv() else { return };
    let mut workspace = eval::workspace(model, options);
    let mut tagger = Tagger::new(model, options, &mut workspace);
    for block in std::iter::once(first).chain(blocks) {
        let mut output = Vec::with_capacity(block.text.len());
        let outcome = match &mut tagger {
            Ok(tagger) => work.process(tagger, block, &mut output),
            Err(error) => Err((*error).into()),
        };
        if results.send((output, outcome)).is_err() {
            return;
        }
    }
}

fn write_in_order(
    order: &Receiver<usize>,
    outboxes: &[Receiver<Outcome>],
    is_styled: bool,
) -> Result<()> {
    let mut stdout = io::stdout().lock();
    for worker in order {
        let (output, outcome) = outboxes[worker].recv()?;
        if is_styled { stdout.write_all(&output) } else { print_data(&output) }?;
        stdout.flush()?;
        outcome?;
    }
    Ok(())
}
