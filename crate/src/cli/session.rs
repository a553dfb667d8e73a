//! The job and the tables that a command's reading options describe.

use std::io::stdin;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::tz::TimeZone;

use super::arguments::Reading;
use super::staged;
use crate::analyzer::Analyzer;
use crate::error::{Code, Error, Result, suggestion};
use crate::format;
use crate::input::{Disk, Source};
use crate::job::{Job, Settings};
use crate::table::Files;

pub struct Session {
    pub job: Arc<Job>,
    pub analyzer: Analyzer,
    pub tables: Vec<(String, Arc<Files>)>,
    /// Every file that may be read.
    pub paths: Vec<PathBuf>,
}

impl Session {
    pub fn open(reading: &Reading) -> Result<Self> {
        let job = Arc::new(Job::new(settings(reading)));
        staged::clean_up_on_interrupt(job.clone());
        let threads = reading.threads.map_or(0, NonZeroUsize::get);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build_global();
        pool.map_err(|error| Error::new(Code::Internal, format!("Threads cannot be started: {error}.")))?;

        let inputs = by_table(&reading.inputs)?;
        let names: Vec<_> = inputs.iter().map(|(name, _)| name.as_str()).collect();
        let options = names
            .iter()
            .map(|name| format::Options::parse(&options(name, &names, &reading.read)?))
            .collect::<Result<Vec<_>>>()?;
        let mut session = Self { job, analyzer: Analyzer::default(), tables: Vec::new(), paths: Vec::new() };
        for ((name, paths), options) in inputs.into_iter().zip(options) {
            let runs = paths.chunk_by(|left, right| !is_stdin(left) && !is_stdin(right));
            let sources = runs.map(|paths| session.source(paths)).collect::<Result<_>>()?;
            let files = Files::open(sources, options, &session.job)?;
            session.analyzer.set_table(&name, files.clone());
            session.tables.push((name, files));
        }
        Ok(session)
    }

    fn source(&mut self, paths: &[PathBuf]) -> Result<Arc<dyn Source>> {
        if is_stdin(&paths[0]) {
            // With `< file`, this leads to the file.
            self.paths.push("/dev/stdin".into());
            return Ok(Arc::new(Disk::spool("standard input", &mut stdin().lock())?));
        }
        let disk = Disk::new(paths)?;
        self.paths.extend_from_slice(disk.paths());
        Ok(Arc::new(disk))
    }
}

fn settings(reading: &Reading) -> Settings {
    Settings {
        chunk_size: reading.chunk_size.unwrap_or(Settings::default().chunk_size),
        memory_limit: reading.memory_limit.unwrap_or_else(|| most_of_memory().min(part_of_address_space())),
        strict: reading.strict,
        timezone: reading.timezone.clone().unwrap_or_else(TimeZone::system),
    }
}

/// Four fifths of the machine's memory, or of the container's.
fn most_of_memory() -> usize {
    let Ok(mut system) = sysinfo::System::new() else { return usize::MAX };
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    usize::try_from(total / 5 * 4).ok().filter(|bytes| *bytes > 0).unwrap_or(usize::MAX)
}

/// A third of what `ulimit -v` allows: the allocator and the threads reserve far more than they use.
fn part_of_address_space() -> usize {
    #[cfg(unix)]
    {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the call only writes to `limit`.
        if unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) } == 0 {
            return usize::try_from(limit.rlim_cur / 3).unwrap_or(usize::MAX);
        }
    }
    usize::MAX
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Each table's paths, in the order given.
fn by_table(inputs: &[PathBuf]) -> Result<Vec<(String, Vec<PathBuf>)>> {
    let is_name = |name: &str| !name.is_empty() && !name.contains(['/', '\\', '.']);
    let mut tables: Vec<(String, Vec<PathBuf>)> = Vec::new();
    for input in inputs {
        let (name, path) = match input.to_str().and_then(|text| text.split_once('=')) {
            Some((name, path)) if is_name(name) && !input.exists() => (name.to_lowercase(), path.into()),
            _ => ("input".into(), input.clone()),
        };
        match tables.iter_mut().find(|(known, _)| *known == name) {
            Some((_, paths)) => paths.push(path),
            None => tables.push((name, vec![path])),
        }
    }
    if tables.iter().flat_map(|(_, paths)| paths).filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::usage("Standard input can be read only once."));
    }
    Ok(tables)
}

/// A table's reading options. Those that name it win over those for every table.
pub fn options(table: &str, tables: &[&str], read: &[(String, String)]) -> Result<Vec<(String, String)>> {
    let (mut general, mut own) = (Vec::new(), Vec::new());
    for (key, value) in read {
        match key.split_once('.') {
            None => general.push((key.clone(), value.clone())),
            Some((name, key)) if name.to_lowercase() == table => own.push((key.to_owned(), value.clone())),
            Some((name, _)) if tables.contains(&name.to_lowercase().as_str()) => {}
            Some((name, _)) => {
                let near = suggestion(name, tables.iter().copied());
                return Err(Error::usage(format!("--read {key} names no table of this command.{near}")));
            }
        }
    }
    general.retain(|(key, _)| own.iter().all(|(other, _)| other != key));
    Ok([general, own].concat())
}
