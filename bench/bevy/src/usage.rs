//! The process's CPU time and memory, as Linux reports them.

use std::{fs, time::Duration};

/// CPU time used so far, split by who owns the thread.
#[derive(Clone, Copy, Default)]
pub struct CpuTime {
    pub engine: Duration,
    pub driver: Duration,
}

pub fn thread_ids() -> Vec<String> {
    let entries = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    entries.map(|e| e.file_name().to_string_lossy().into_owned()).collect()
}

pub fn thread_file(id: &str, name: &str) -> String {
    fs::read_to_string(format!("/proc/self/task/{id}/{name}")).unwrap_or_default()
}

pub fn cpu_time(engine_threads: &[String]) -> CpuTime {
    let mut total = CpuTime::default();
    for id in thread_ids() {
        let stat = thread_file(&id, "schedstat");
        let nanos = stat.split(' ').next().and_then(|n| n.parse().ok());
        let owner = if engine_threads.contains(&id) { &mut total.engine } else { &mut total.driver };
        *owner += Duration::from_nanos(nanos.unwrap_or(0));
    }
    total
}

pub fn peak_rss_mib() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|l| l.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
