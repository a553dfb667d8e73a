//! Files and folders that appear whole or not at all: each is written under a temporary name beside its
//! place, and renamed when the job has succeeded.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::job::Job;
use crate::lock::lock;

/// The status that shells give to a command ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// Hadoop's mark of a whole output. Ours lists what was written, which is all that a later run may delete.
const MANIFEST: &str = "_SUCCESS";
const MANIFEST_TITLE: &str = "Written by dropreduce:";

/// The temporary folders. The lock is also held while they are renamed, so that no signal falls in between.
static SCRATCH: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn scratch() -> MutexGuard<'static, Vec<PathBuf>> {
    lock(&SCRATCH)
}

pub fn clean_up_on_interrupt(job: Arc<Job>) {
    let interrupt = move || {
        job.abort();
        // The job normally fails within this time and cleans up itself, but it may be blocked on a pipe.
        std::thread::sleep(Duration::from_millis(300));
        let scratch = scratch();
        scratch.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
        std::process::exit(INTERRUPTED.into());
    };
    sparing_ignored_signals(|| _ = ctrlc::set_handler(interrupt));
}

/// A signal that was set to be ignored, as under `nohup` or in a shell's background, stays ignored.
fn sparing_ignored_signals(set_handlers: impl FnOnce()) {
    // SAFETY: ignoring a signal runs no code of ours.
    #[cfg(unix)]
    let ignore = |signal| unsafe { libc::signal(signal, libc::SIG_IGN) };
    #[cfg(unix)]
    let before = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].map(|signal| (signal, ignore(signal)));
    set_handlers();
    #[cfg(unix)]
    for (signal, _) in before.into_iter().filter(|(_, handler)| *handler == libc::SIG_IGN) {
        ignore(signal);
    }
}

pub struct Staged {
    /// Absolute, with links followed.
    target: PathBuf,
    scratch: TempDir,
}

impl Staged {
    pub fn file(path: &Path, inputs: &[PathBuf]) -> Result<(Self, File)> {
        if path.is_dir() || path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
            let path = path.display();
            return Err(Error::usage(format!("{path} is a folder. Name a file, or add --partition-by.")));
        }
        let staged = Self::new(path, inputs)?;
        let file = File::create_new(staged.draft()).map_err(|error| unwritable(path, &error))?;
        Ok((staged, file))
    }

    pub fn folder(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let staged = Self::new(path, inputs)?;
        staged.check_folder_is_ours()?;
        fs::create_dir(staged.draft()).map_err(|error| unwritable(path, &error))?;
        Ok(staged)
    }

    fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let target = resolve(path).map_err(|error| unwritable(path, &error))?;
        let is_within = |input: &&PathBuf| input.canonicalize().is_ok_and(|input| input.starts_with(&target));
        if let Some(input) = target.exists().then(|| inputs.iter().find(is_within)).flatten() {
            let (path, input) = (path.display(), input.display());
            return Err(Error::usage(format!("Writing {path} would destroy the input {input}.")));
        }
        let mut known = scratch();
        let folder =
            tempfile::Builder::new().prefix(".dropreduce-").tempdir_in(target.parent().unwrap_or(&target));
        let scratch = folder.map_err(|error| unwritable(path, &error.kind().into()))?;
        known.push(scratch.path().into());
        Ok(Self { target, scratch })
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Where to write meanwhile.
    pub fn draft(&self) -> PathBuf {
        self.scratch.path().join("new")
    }

    fn check_folder_is_ours(&self) -> Result<()> {
        let refuse =
            |why: String| Err(Error::output(format!("{} is left as it is: {why}", self.target.display())));
        if !self.target.exists() {
            return Ok(());
        } else if !self.target.is_dir() {
            return refuse("it is a file, and this output is a folder.".into());
        }
        let manifest = fs::read_to_string(self.target.join(MANIFEST)).unwrap_or_default();
        let mut ours: HashSet<_> = HashSet::from([".DS_Store"]);
        if let Some(listed) = manifest.strip_prefix(MANIFEST_TITLE) {
            ours.extend(listed.lines().chain([MANIFEST]));
        }
        let contents = contents(&self.target).map_err(|error| unwritable(&self.target, &error))?;
        match contents.into_iter().find(|path| !ours.contains(path.as_str())) {
            Some(path) => {
                refuse(format!("it holds {path}, which dropreduce did not write. Choose a new folder."))
            }
            None => Ok(()),
        }
    }

    fn rename(&self) -> io::Result<()> {
        let (draft, earlier) = (self.draft(), self.scratch.path().join("old"));
        if let Ok(metadata) = self.target.metadata() {
            fs::set_permissions(&draft, metadata.permissions())?;
        }
        if !self.target.is_dir() {
            return fs::rename(draft, &self.target);
        }
        fs::rename(&self.target, &earlier)?;
        fs::rename(draft, &self.target).inspect_err(|_| _ = fs::rename(earlier, &self.target))
    }
}

/// Puts finished files and folders in their places.
pub fn publish(staged: &[Staged], job: &Job) -> Result<()> {
    for folder in staged.iter().filter(|staged| staged.draft().is_dir()) {
        folder.check_folder_is_ours()?;
        let manifest = |paths: Vec<String>| format!("{MANIFEST_TITLE}\n{}\n", paths.join("\n"));
        let written = contents(&folder.draft())
            .and_then(|paths| fs::write(folder.draft().join(MANIFEST), manifest(paths)));
        written.map_err(|error| unwritable(&folder.target, &error))?;
    }
    let _uninterrupted = scratch();
    job.check()?;
    staged.iter().try_for_each(|staged| staged.rename().map_err(|error| unwritable(&staged.target, &error)))
}

/// Everything under a folder, relative to it.
fn contents(folder: &Path) -> io::Result<Vec<String>> {
    let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned();
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    entries.map(|entry| Ok(relative(entry?.path()))).collect()
}

/// Like `canonicalize`, for a path whose last part may not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let path = std::path::absolute(path)?;
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(error)?;
        Ok(parent.canonicalize()?.join(name))
    })
}

pub fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::output(format!("{} cannot be written: {error}.", path.display()))
}
