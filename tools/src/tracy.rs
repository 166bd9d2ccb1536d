//! The life of the Tracy client, which listens on loopback only.

use std::{
    sync::mpsc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use tracy_client::Client;

/// Keeps the client running. Drop it after everything that opens zones.
pub struct Session {
    /// How long it took a viewer to come.
    pub waited: Duration,
    /// The thread that started the client, if another did, which stops it once the sender is dropped.
    owner: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Session {
    /// The client sleeps for 200 ms to calibrate its clock. Only a capture from the very start waits for that.
    pub fn start(wait_for_viewer: bool) -> Self {
        if !wait_for_viewer {
            let (sender, receiver) = mpsc::channel();
            let owner = thread::Builder::new().name("Tracy client".into()).spawn(move || {
                let _ = Client::start();
                receiver.recv().ok();
                stop();
            });
            return Self { waited: Duration::ZERO, owner: owner.ok().map(|owner| (sender, owner)) };
        }
        let _ = Client::start();
        let start = Instant::now();
        crate::exit::tell(
            "Waiting for a Tracy viewer on 127.0.0.1, at TRACY_PORT or the first free port from 8086",
        );
        while !Client::is_connected() {
            thread::sleep(Duration::from_millis(10));
        }
        Self { waited: start.elapsed(), owner: None }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        match self.owner.take() {
            Some((sender, owner)) => {
                drop(sender);
                owner.join().ok();
            }
            None => stop(),
        }
    }
}

/// Shutting down sends the last zones, and takes time that a run with no viewer need not spend.
#[allow(unsafe_code)]
fn stop() {
    if Client::is_connected() {
        // SAFETY: this thread started the client, and nothing calls it afterwards.
        unsafe { tracy_client::sys::___tracy_shutdown_profiler() };
    }
}
