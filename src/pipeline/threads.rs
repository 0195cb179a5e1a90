//! Shares a long run among threads. Each rolls and formats a chunk, and they write in turn.

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use super::{Cursor, Settings};
use crate::diagnostic::{Error, Result};
use crate::eval::{Batch, Schedule};
use crate::output::{Buffer, Page};
use crate::plan::Cost;

/// Small enough to stay in the processor's cache, and what a pipe holds.
const PAGE_BYTES: usize = 64 << 10;
const CHUNK_BYTES: u64 = 512 << 10;
const CHUNK_WORK: f64 = (1 << 23) as f64;
/// Results as heavy as this get one thread, to hold memory down.
const HEAVY_WORK: f64 = (1 << 22) as f64;

/// Where a run writes.
pub struct Output<'a> {
    settings: &'a Settings,
    destination: &'a mut (dyn Write + Send),
    buffer: Buffer,
}

/// A series of results that can be started at any multiple of `group`.
pub struct Work {
    pub results: u64,
    /// `None` if it can be started only at its beginning.
    pub group: Option<u64>,
    pub cost: Cost,
    pub bytes_a_result: u64,
}

impl Work {
    fn chunk(&self) -> u64 {
        let Some(group) = self.group.filter(|_| self.cost.work.usual < HEAVY_WORK) else { return u64::MAX };
        let wanted = (CHUNK_BYTES / self.bytes_a_result).min((CHUNK_WORK / self.cost.work.usual) as u64);
        wanted
            .max(1)
            .next_multiple_of(Schedule::of(self.cost).full)
            .checked_next_multiple_of(group)
            .unwrap_or(u64::MAX)
    }
}

impl<'a> Output<'a> {
    /// Runs `write`, and sends on all that it leaves in the buffer.
    pub fn to(
        destination: &'a mut (dyn Write + Send),
        settings: &'a Settings,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut output = Self { settings, destination, buffer: Buffer::default() };
        let outcome = write(&mut output);
        output.with_page(|page| page.finish(outcome))
    }

    pub fn with_page(&mut self, write: impl FnOnce(&mut Page) -> Result<()>) -> Result<()> {
        write(&mut Page::new(&mut self.buffer, PAGE_BYTES, &mut |bytes| send(self.destination, bytes)))
    }

    /// `start` gives the cursor and the writer for the results from a given one on.
    pub fn write<'c, Writer>(
        &mut self,
        work: &Work,
        start: impl Fn(u64) -> (Cursor<'c>, Writer) + Sync,
    ) -> Result<()>
    where
        Writer: FnMut(&Batch, Range<usize>, &mut Page) -> Result<()>,
    {
        if work.results > 10_000 {
            keep_freed_memory();
        }
        let (progress, done) = (self.settings.progress, AtomicU64::new(0));
        let write_chunk = |results: Range<u64>, page: &mut Page, is_alone: bool| {
            let (mut cursor, mut write) = start(results.start);
            let (mut left, mut unsent_work) = (results.end - results.start, 0);
            while left > 0 {
                let (batch, rows) = cursor.take(left)?;
                let count = rows.len() as u64;
                write(batch, rows, page)?;
                left -= count;
                progress
                    .inspect(|report| report(done.fetch_add(count, Ordering::Relaxed) + count, work.results));
                // Slow results should appear as they come.
                unsent_work += count * batch.work_a_row;
                if is_alone && unsent_work as f64 > CHUNK_WORK {
                    unsent_work = 0;
                    page.send()?;
                }
            }
            Ok(())
        };
        let (chunk, wanted) = (work.chunk(), self.settings.jobs.map_or(usize::MAX, NonZeroUsize::get));
        let threads = match work.results / chunk {
            chunks @ 2.. if wanted > 1 => {
                let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
                wanted.min(cores).min(chunks.try_into().unwrap_or(usize::MAX))
            }
            _ => return self.with_page(|page| write_chunk(0..work.results, page, true)),
        };
        self.with_page(|page| page.send())?;
        let turns = Turns::new(self.destination);
        let take_chunks =
            || turns.take_chunks(work.results, chunk, |results, page| write_chunk(results, page, false));
        thread::scope(|scope| {
            // If the system has no threads to give, this one does all the work.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, take_chunks).ok();
            (1..threads).map_while(spawn).for_each(drop);
            take_chunks();
        });
        turns.state.into_inner().unwrap_or_else(PoisonError::into_inner).failure.map_or(Ok(()), Err)
    }
}

/// glibc gives freed memory back to the system, only to ask for it again for the next batch,
/// until it has seen a large block freed. This one is never touched, so it takes no memory.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}

fn send(destination: &mut dyn Write, bytes: &[u8]) -> Result<()> {
    destination.write_all(bytes).and_then(|()| destination.flush()).map_err(Error::writing)
}

struct Turns<'a> {
    next_chunk: AtomicU64,
    state: Mutex<State<'a>>,
    changed: Condvar,
}

struct State<'a> {
    destination: &'a mut (dyn Write + Send),
    /// The chunk that may be written now.
    turn: u64,
    failure: Option<Error>,
}

impl<'a> Turns<'a> {
    fn new(destination: &'a mut (dyn Write + Send)) -> Self {
        let state = Mutex::new(State { destination, turn: 0, failure: None });
        Self { next_chunk: AtomicU64::new(0), state, changed: Condvar::new() }
    }

    /// Waits for the chunk's turn, unless an earlier one fails.
    fn in_turn(&self, chunk: u64, act: impl FnOnce(&mut State) -> Result<()>) -> Result<()> {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let state = self.changed.wait_while(state, |state| state.turn != chunk && state.failure.is_none());
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        state.failure.clone().map_or_else(|| act(&mut state), Err)
    }

    fn take_chunks(&self, results: u64, size: u64, write: impl Fn(Range<u64>, &mut Page) -> Result<()>) {
        let mut buffer = Buffer::default();
        loop {
            let chunk = self.next_chunk.fetch_add(1, Ordering::Relaxed);
            let Some(first) = chunk.checked_mul(size).filter(|&first| first < results) else { return };
            let mut send_in_turn = |bytes: &[u8]| self.in_turn(chunk, |state| send(state.destination, bytes));
            let mut page = Page::new(&mut buffer, 3 * CHUNK_BYTES as usize, &mut send_in_turn);
            let written = write(first..results.min(first.saturating_add(size)), &mut page);
            let written = page.finish(written);
            let passed_on = self.in_turn(chunk, |state| {
                (state.turn, state.failure) = (chunk + 1, written.clone().err());
                written
            });
            self.changed.notify_all();
            if passed_on.is_err() {
                return;
            }
        }
    }
}
