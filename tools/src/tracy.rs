//! The life of the Tracy client, which listens on loopback only.

use std::{
    thread,
    time::{Duration, Instant},
};

use tracy_client::Client;

/// Keeps the client running. Drop it after everything that opens zones.
pub struct Session {
    /// How long it took a viewer to come.
    pub waited: Duration,
}

impl Session {
    pub fn start(wait_for_viewer: bool) -> Self {
        let _ = Client::start();
        let start = Instant::now();
        if wait_for_viewer {
            crate::exit::tell(
                "Waiting for a Tracy viewer on 127.0.0.1, at TRACY_PORT or the first free port from 8086",
            );
            while !Client::is_connected() {
                thread::sleep(Duration::from_millis(10));
            }
        }
        Self { waited: start.elapsed() }
    }
}

impl Drop for Session {
    #[allow(unsafe_code)]
    fn drop(&mut self) {
        // Shutting down sends the last zones, and takes time that a run with no viewer need not spend.
        if Client::is_connected() {
            // SAFETY: the client was started, and nothing calls it afterwards.
            unsafe { tracy_client::sys::___tracy_shutdown_profiler() };
        }
    }
}
