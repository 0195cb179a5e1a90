//! Named columns, rolled row by row: YAML or pairs → meanings → a program.

mod columns;
mod formats;
mod yaml;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use columns::Columns;
use yaml::{Field, Node, Value};

use crate::compile::Compiler;
use crate::diagnostic::{Error, Result, Span};
use crate::diagnostic::{Reader, Source};
use crate::eval::Purpose;
use crate::number::Fault;
use crate::output::odds::{Answer, OddsView};
use crate::plan::{Plan, Stage};
use crate::record_run::RecordRun;
use crate::settings::Settings;
use crate::syntax::distribution::Format;
use crate::wording::nearest;
use crate::{question, sweep};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum Problem {
    #[error("a column is written as NAME=ROLL")]
    #[diagnostic(help("write hp=2d6+2"))]
    BadPair,
    #[error("a sheet is a map of names to rolls")]
    #[diagnostic(help("write one a line, with a space after the colon: `hp: 2d6+2`"))]
    NotAMap,
}

const DEPENDS_ON_ROW: Fault = Fault::Impossible(&[
    "it depends on which row it is",
    "for @row, give one with --set row=1, or sweep with --set row=1..10",
]);

/// Named columns, of which later ones may use earlier ones as variables.
///
/// ```
/// use dicemaster::{Seed, Settings, Sheet};
///
/// let mut sheet = Sheet::default();
/// sheet.add_column("_die=d6")?;
/// sheet.add_column("nothing=@_die-@_die")?;
/// let mut printed = Vec::new();
/// sheet.write(&Settings::new(Seed::random()?), &mut printed)?;
/// assert_eq!(printed, b"nothing\n0\n");
/// # Ok::<(), dicemaster::Error>(())
/// ```
#[derive(Debug)]
pub struct Sheet {
    /// Whether a line of names comes first.
    pub header: bool,
    parts: Vec<Part>,
    conditions: Vec<Arc<Source>>,
    reader: Reader,
}

/// The columns from one file, or from one pair.
#[derive(Debug)]
struct Part {
    is_on_disk: bool,
    source: Arc<Source>,
    columns: Vec<Field>,
}

impl Default for Sheet {
    fn default() -> Self {
        Self { header: true, parts: Vec::new(), conditions: Vec::new(), reader: Reader::default() }
    }
}

impl Sheet {
    /// Adds the columns of a YAML file. `-` is standard input.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let source = self.reader.open(path)?;
        self.add_yaml(source.into(), true)
    }

    /// Adds the columns of a YAML text. Its links reach only what the context supplies.
    pub fn add_text(&mut self, name: &str, yaml: &str) -> Result<()> {
        let source = self.reader.supplied(name, yaml)?;
        self.add_yaml(source.into(), false)
    }

    fn add_yaml(&mut self, source: Arc<Source>, is_on_disk: bool) -> Result<()> {
        let node = yaml::read(&source)?;
        let columns = match node.value {
            Value::Map(ref fields) if is_one_format(fields) => {
                vec![Field { key: "value".into(), offset: node.offset, node }]
            }
            Value::Map(fields) if !fields.is_empty() => fields,
            _ => {
                let start = node.offset;
                return Err(source.locate(Error::at(Span { start, end: start + 1 }, Problem::NotAMap)));
            }
        };
        self.parts.push(Part { is_on_disk, source, columns });
        Ok(())
    }

    /// Adds a column that is written as `NAME=ROLL`, or as `NAME=TEXT`.
    pub fn add_column(&mut self, pair: &str) -> Result<()> {
        let source = Arc::new(Source::typed(pair));
        let is_name = |name: &str| !name.trim().is_empty() && !name.contains(['<', '>', '(', '!']);
        let Some((name, value)) = pair.split_once('=').filter(|(name, _)| is_name(name)) else {
            return Err(source.locate(Error::at(Span { start: 0, end: pair.len() }, Problem::BadPair)));
        };
        let node = Node { value: Value::Scalar(value.trim().into()), offset: name.len() + 1 };
        let columns = vec![Field { key: name.trim().into(), offset: 0, node }];
        self.parts.push(Part { is_on_disk: false, source, columns });
        Ok(())
    }

    /// Has each row rolled again until this holds, as `--where` does.
    pub fn add_condition(&mut self, notation: &str) {
        self.conditions.push(Source::typed(notation).into());
    }

    /// Rolls `settings.times` rows and writes them. If any column is refused, nothing is written.
    pub fn write(&self, settings: &Settings, destination: &mut (dyn Write + Send)) -> Result<()> {
        let mut compiler = self.compiler(settings);
        settings.roll_variables(&mut compiler)?;
        let mut columns = self.plan(Columns::new(compiler, Plan::row_number(), Stage::Late))?;
        let condition = columns.compiler.parse_conditions(&self.conditions)?;
        let program = columns.compiler.take_program(condition.as_ref())?;
        columns.check()?;
        let pipeline = settings.pipeline(&program, &columns.compiler.resources, 0);
        RecordRun { pipeline, fields: columns.printed, rows: settings.times, header: self.header }
            .write(settings, destination)
    }

    /// Writes the odds of a roll over the columns, such as `@hp`, among the rows that meet the conditions.
    pub fn write_odds(
        &self,
        roll: &str,
        settings: &Settings,
        view: OddsView,
        destination: &mut (dyn Write + Send),
    ) -> Result<()> {
        let source = Arc::new(Source::typed(roll));
        sweep::write_odds(settings, view, destination, |settings, tell| {
            let mut compiler = self.compiler(settings);
            compiler.keep_variables()?;
            let Columns { mut compiler, .. } =
                self.plan(Columns::new(compiler, Plan::failing(DEPENDS_ON_ROW), Stage::Early))?;
            let expr = compiler.parse_typed(&source, 0).map_err(|error| error.concerning("--odds"))?;
            compiler.add_result(&expr, None, false).map_err(|error| error.concerning("--odds"))?;
            let condition = compiler.parse_conditions(&self.conditions)?;
            let (program, streams) =
                (compiler.take_program(condition.as_ref())?, settings.seed.streams(0, Purpose::Results));
            tell(Answer {
                roll: roll.into(),
                label: None,
                set: Vec::new(),
                words: expr.in_words(),
                is_yes_or_no: compiler.is_yes_or_no(&expr),
                odds: question::odds_or_weights(&program, &compiler.resources, streams, view.exact)?,
            })
        })
    }

    fn compiler<'a>(&self, settings: &'a Settings) -> Compiler<'a> {
        let mut compiler = settings.compiler(self.reader);
        let files = self.parts.iter().filter(|part| part.is_on_disk).flat_map(|part| &part.source.path);
        files.for_each(|file| compiler.documents.allow(file));
        compiler
    }

    fn plan<'a>(&self, mut columns: Columns<'a>) -> Result<Columns<'a>> {
        for Part { source, columns: fields, .. } in &self.parts {
            fields.iter().try_for_each(|field| {
                columns.add(field, source).map_err(|error| error.concerning(&field.key))
            })?;
        }
        Ok(columns)
    }
}

/// Whether a file's `type` names a number format, or misspells one.
fn is_one_format(fields: &[Field]) -> bool {
    formats::find(fields, "type")
        .map(formats::type_name)
        .is_some_and(|name| Format::named(name).is_some() || nearest(name, Format::names()).is_some())
}
