//! Rolls and writes rows of named fields, which is what sheets and tables come to.

use std::io::Write;

use crate::diagnostic::{Error, Result};
use crate::limits::{self, Limit};
use crate::output::{Format, RecordWriter, Records};
use crate::pipeline::{Pipeline, Sort};
use crate::settings::Settings;

pub struct RecordRun<'a> {
    pub pipeline: Pipeline<'a>,
    /// The name of each field, and its column.
    pub fields: Vec<(String, usize)>,
    pub rows: u64,
    pub header: bool,
}

impl RecordRun<'_> {
    pub fn write(mut self, settings: &Settings, destination: &mut (dyn Write + Send)) -> Result<()> {
        let (columns, literals) = (&self.pipeline.program.columns, &*self.pipeline.resources.literals);
        let by_first_field = self
            .fields
            .first()
            .filter(|_| settings.sort)
            .map(|&(_, column)| Sort { column, group: self.rows });
        self.pipeline.sort = self.pipeline.sort.or(by_first_field);
        if self.pipeline.unique.is_some() && self.rows > limits::HELD_RESULTS {
            return Err(Error::new(Limit::Held));
        }
        self.pipeline.check().map_err(Error::new)?;
        let fields = self.fields.iter().map(|(name, column)| (&**name, *column, columns[*column].precision));
        let mut records = Records::new(settings.format, fields, settings.show.then_some(columns.len()));
        let header = self.header || settings.format == Format::Markdown;
        if settings.is_aligned() && self.rows > 0 {
            records.align(&self.pipeline.preview(self.rows), header, settings.total);
        }
        records.prepare(columns, literals, self.rows);
        settings.output(destination, |output| {
            output.with_page(|page| if header { records.header(page) } else { Ok(()) })?;
            self.pipeline.write(output, self.rows, |_| RecordWriter::new(&records, settings.total))
        })
    }
}
