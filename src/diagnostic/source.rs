//! The one place where files and standard input become text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::diagnostic::{Error, Result};
use crate::limits::{self, Limit};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum Problem {
    #[error("could not read {0}: {1}")]
    #[diagnostic(help("check the name, and that it is a file"))]
    Unreadable(String, io::Error),
    #[error("{0} is not plain text")]
    #[diagnostic(help("save it as UTF-8 text; give a workbook its ending, .xlsx or .ods"))]
    NotText(String),
}

/// A text that users wrote, with `\n` for every line end.
#[derive(Clone, Debug)]
pub struct Source {
    /// The command line has none. `-` is standard input.
    pub path: Option<PathBuf>,
    pub text: String,
    /// Whether its lines ended as they do on Windows.
    pub has_crlf: bool,
}

impl Source {
    pub fn typed(text: impl Into<String>) -> Self {
        Self { path: None, text: text.into(), has_crlf: false }
    }

    pub fn named(path: &Path, mut text: String) -> Self {
        let has_crlf = text.contains("\r\n");
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self { path: Some(path.into()), text, has_crlf }
    }

    /// Each line, and where it starts.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.text
            .split('\n')
            .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
    }

    /// The number of the line, from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        crate::wording::line_at(&self.text, offset)
    }

    /// Makes an error show its place in this text.
    pub fn locate(&self, error: Error) -> Error {
        error.quoting(&self.text, self.path.as_deref().map(name_of).as_deref())
    }
}

/// What messages call a file.
fn name_of(path: &Path) -> String {
    if path == "-" { "stdin".into() } else { path.display().to_string() }
}

/// Reads the input of one run, and holds it to the limit on size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reader {
    bytes_read: usize,
}

impl Reader {
    /// `-` is standard input.
    pub fn open(&mut self, path: &Path) -> Result<Source> {
        let bytes = self.bytes(path)?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        let text = detector.guess(None, Utf8Detection::Allow).decode(&bytes).0.into_owned();
        if text.contains('\0') {
            return Err(Error::new(Problem::NotText(name_of(path))));
        }
        Ok(Source::named(path, text))
    }

    /// Takes a text in place of a file.
    pub fn supplied(&mut self, name: &str, text: &str) -> Result<Source> {
        self.count(text.len(), name.as_ref())?;
        Ok(Source::named(name.as_ref(), text.trim_start_matches('\u{feff}').into()))
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let (mut bytes, room) = (Vec::new(), limits::INPUT_BYTES.saturating_sub(self.bytes_read) as u64 + 1);
        let read = match path == "-" {
            true => io::stdin().take(room).read_to_end(&mut bytes),
            false => File::open(path).and_then(|file| file.take(room).read_to_end(&mut bytes)),
        };
        self.count(read.map_err(|cause| Error::new(Problem::Unreadable(name_of(path), cause)))?, path)?;
        Ok(bytes)
    }

    fn count(&mut self, bytes: usize, path: &Path) -> Result<()> {
        self.bytes_read += bytes;
        if self.bytes_read > limits::INPUT_BYTES {
            Err(Error::new(Limit::Input).concerning(name_of(path)))
        } else {
            Ok(())
        }
    }
}
