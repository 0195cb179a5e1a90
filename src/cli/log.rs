//! Adds to the end of a user's file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The file of `--log`.
#[derive(Clone)]
pub struct Log(Arc<(PathBuf, File)>);

impl Log {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = open_at_new_line(path).map_err(|cause| failure(path, &cause))?;
        let log = Self(Arc::new((path.into(), file)));
        // A full disk shows only when something is written.
        log.add_typed("roll -i").map(|()| log)
    }

    pub fn add_typed(&self, line: &str) -> io::Result<()> {
        self.add(format!("[{}] {line}\n", chrono::Local::now().format("%F %T")).as_bytes())
    }

    /// Colour is left out.
    pub fn add(&self, bytes: &[u8]) -> io::Result<()> {
        let (path, file) = &*self.0;
        (&*file)
            .write_all(&anstream::adapter::strip_bytes(bytes).into_vec())
            .map_err(|cause| failure(path, &cause))
    }
}

fn failure(path: &Path, cause: &io::Error) -> io::Error {
    io::Error::other(format!("could not write the log {path:?}: {cause}; give --log another file"))
}

/// A result that joined an unfinished last line would change the number there.
pub fn open_at_new_line(path: &Path) -> io::Result<File> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last != [b'\n'] {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
