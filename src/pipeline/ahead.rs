//! Works ahead on other threads, for a reader that takes the pieces in order.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, Scope};

use super::Threads;
use crate::plan::Cost;

/// The threads that a reader may start.
#[derive(Clone, Copy)]
pub struct Helpers<'scope, 'env> {
    pub scope: &'scope Scope<'scope, 'env>,
    pub threads: Threads,
    /// Of one result.
    pub cost: Cost,
}

pub struct Ahead<'scope, T>(Arc<Shared<'scope, T>>);

struct Shared<'scope, T> {
    make: Box<dyn Fn(u64) -> T + Send + Sync + 'scope>,
    /// How many pieces may be under way or waiting.
    lead: u64,
    queue: Mutex<Queue<T>>,
    changed: Condvar,
}

struct Queue<T> {
    claimed: u64,
    taken: u64,
    ready: BTreeMap<u64, T>,
    is_closed: bool,
}

impl<'scope, T: Send + 'scope> Ahead<'scope, T> {
    /// `make` gives the piece of a given number, from 0.
    pub fn start(helpers: Helpers<'scope, '_>, make: impl Fn(u64) -> T + Send + Sync + 'scope) -> Self {
        let threads = helpers.threads.count(helpers.cost);
        let queue = Mutex::new(Queue { claimed: 0, taken: 0, ready: BTreeMap::new(), is_closed: false });
        let shared = Arc::new(Shared {
            make: Box::new(make),
            lead: 4 * threads as u64,
            queue,
            changed: Condvar::new(),
        });
        for _ in 1..threads {
            let shared = shared.clone();
            // If the system has no threads to give, the reader does all the work.
            let _ = Builder::new().spawn_scoped(helpers.scope, move || {
                shared.work_until(|queue| queue.is_closed.then_some(()))
            });
        }
        Self(shared)
    }

    pub fn next(&mut self) -> T {
        let piece = self.0.work_until(|queue| {
            let piece = queue.ready.remove(&queue.taken)?;
            queue.taken += 1;
            Some(piece)
        });
        self.0.changed.notify_all();
        piece
    }
}

impl<T> Shared<'_, T> {
    fn lock(&self) -> MutexGuard<'_, Queue<T>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work_until<R>(&self, done: impl Fn(&mut Queue<T>) -> Option<R>) -> R {
        let mut queue = self.lock();
        loop {
            if let Some(result) = done(&mut queue) {
                return result;
            }
            if queue.claimed == queue.taken + self.lead {
                queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            let number = queue.claimed;
            queue.claimed += 1;
            drop(queue);
            let piece = (self.make)(number);
            queue = self.lock();
            queue.ready.insert(number, piece);
            self.changed.notify_all();
        }
    }
}

impl<T> Drop for Ahead<'_, T> {
    fn drop(&mut self) {
        self.0.lock().is_closed = true;
        self.0.changed.notify_all();
    }
}
