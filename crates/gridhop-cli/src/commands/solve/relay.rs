//! Answers a stream of cases on all cores, in order.
//!
//! Each worker takes its turn at the input, answers the cases that it read while they are still in
//! its cache, and prints them when their turn comes. No thread only passes work to another, since
//! waking one costs more than a small case does.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread;

use gridhop::Searcher;
use gridhop_formats::{ContestCase, ContestReader};

use crate::failure::{Failure, Result};

const CASES_IN_BATCH: usize = 512;
/// Input of fewer cells than this is answered sooner than a thread starts.
const CELLS_FOR_ONE_THREAD: u64 = 1 << 16;
/// How many batches a worker may get ahead of the output. This bounds the memory for answers.
const LEAD: u64 = 32;

/// Answers waiting to be printed. Lack of memory is an error, not an abort.
#[derive(Default)]
pub(super) struct Text(Vec<u8>);

impl Write for Text {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Input {
    reader: ContestReader<Box<dyn Read + Send>>,
    batches: u64,
    cells: u64,
    workers: usize,
}

/// A batch's answers, and how the run ends if it does so after them.
struct Answers {
    text: Text,
    end: Option<Result<u64>>,
}

#[derive(Default)]
struct Output {
    printed: u64,
    early: BTreeMap<u64, Answers>,
    stopped: bool,
    sleepers: usize,
}

struct Relay<F> {
    answer: F,
    /// What goes before a message about the input.
    name: String,
    input: Mutex<Input>,
    waiting_for_input: AtomicUsize,
    output: Mutex<Output>,
    output_moved: Condvar,
    finish: mpsc::Sender<thread::Result<Result<u64>>>,
}

/// Prints what `answer` writes for each case, up to the first fault. Counts the cells read.
pub(super) fn run<F>(
    reader: ContestReader<Box<dyn Read + Send>>,
    name: String,
    answer: F,
) -> Result<u64>
where
    F: Fn(ContestCase, &mut Searcher, &mut Text) -> gridhop_formats::Result<()>,
    F: Send + Sync + 'static,
{
    let (finish, finished) = mpsc::channel();
    let relay = Arc::new(Relay {
        answer,
        name,
        input: Mutex::new(Input { reader, batches: 0, cells: 0, workers: 1 }),
        waiting_for_input: AtomicUsize::new(0),
        output: Mutex::default(),
        output_moved: Condvar::new(),
        finish,
    });
    // This thread stays free, so that a fault ends the run even while a worker waits for input.
    if !relay.hire() {
        relay.work();
    }
    finished.recv().map_err(Failure::new)?.unwrap_or_else(|panic| panic::resume_unwind(panic))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<F> Relay<F>
where
    F: Fn(ContestCase, &mut Searcher, &mut Text) -> gridhop_formats::Result<()>,
    F: Send + Sync + 'static,
{
    /// Starts a worker, if a thread can be had.
    fn hire(self: &Arc<Self>) -> bool {
        let relay = Arc::clone(self);
        let worker = thread::Builder::new().spawn(move || {
            if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(|| relay.work())) {
                relay.finish.send(Err(panic)).ok();
            }
        });
        worker.is_ok()
    }

    fn work(self: &Arc<Self>) {
        let (mut searcher, mut cases) = (Searcher::new(), Vec::new());
        loop {
            let (batch, end) = self.read_batch(&mut cases);
            let mut text = Text::default();
            let fault = cases.drain(..).find_map(|case| {
                let (number, length) = (case.number(), text.0.len());
                let error = (self.answer)(case, &mut searcher, &mut text).err()?;
                text.0.truncate(length);
                Some(Err(Failure::new(format!("{}case {number}: {error}", self.name))))
            });
            if !self.print(batch, Answers { text, end: fault.or(end) }) {
                return;
            }
        }
    }

    /// Waits for one case and adds those that came with it, so that no answer waits for input.
    fn read_batch(self: &Arc<Self>, cases: &mut Vec<ContestCase>) -> (u64, Option<Result<u64>>) {
        static CORES: OnceLock<usize> = OnceLock::new();
        self.waiting_for_input.fetch_add(1, Relaxed);
        let mut input = lock(&self.input);
        self.waiting_for_input.fetch_sub(1, Relaxed);
        let batch = input.batches;
        input.batches += 1;
        let mut next = input.reader.next();
        if next.is_none() {
            return (batch, Some(Ok(input.cells)));
        }
        while let Some(case) = next {
            match case {
                Ok(case) => {
                    input.cells += case.size().cells();
                    cases.push(case);
                }
                Err(error) => {
                    return (batch, Some(Err(Failure::new(format!("{}{error}", self.name)))));
                }
            }
            next = if cases.len() < CASES_IN_BATCH { input.reader.next_buffered() } else { None };
        }
        // Where workers queue for the input already, another would only queue too.
        if input.cells > CELLS_FOR_ONE_THREAD
            && self.waiting_for_input.load(Relaxed) == 0
            && input.workers
                < *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
        {
            input.workers += 1;
            self.hire();
        }
        (batch, None)
    }

    /// Prints a batch and those that waited for it, or leaves it for its turn. False at the end.
    fn print(&self, batch: u64, answers: Answers) -> bool {
        let is_last = answers.end.is_some();
        let mut guard = lock(&self.output);
        let output = &mut *guard;
        output.early.insert(batch, answers);
        while !output.stopped
            && let Some(Answers { text, end }) = output.early.remove(&output.printed)
        {
            output.printed += 1;
            let mut stdout = io::stdout().lock();
            let written = stdout.write_all(&text.0).and_then(|()| stdout.flush());
            if let Some(end) = written.err().map(|error| Err(error.into())).or(end) {
                output.stopped = true;
                self.finish.send(Ok(end)).ok();
            }
        }
        if output.sleepers > 0 {
            self.output_moved.notify_all();
        }
        output.sleepers += 1;
        let too_far_ahead = |output: &mut Output| !output.stopped && batch >= output.printed + LEAD;
        let mut output = self
            .output_moved
            .wait_while(guard, too_far_ahead)
            .unwrap_or_else(PoisonError::into_inner);
        output.sleepers -= 1;
        !output.stopped && !is_last
    }
}
