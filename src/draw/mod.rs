//! Rolls on the tables of a file.

mod listing;

use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use crate::diagnostic::Place;
use crate::diagnostic::Reader;
use crate::diagnostic::Result;
use crate::eval::{Batch, Column, Lanes, Purpose, Roller, Schedule};
use crate::output::{Format, Records, shown};
use crate::pipeline::records::RecordRun;
use crate::pipeline::{Cursor, Output, Settings};
use crate::table::{Document, Request};
use crate::template::{Compiler, Deck, Filler, Library, Style};

/// The random tables in a Markdown, CSV, TSV or plain text file.
#[derive(Debug)]
pub struct Tables {
    document: Rc<Document>,
    reader: Reader,
}

/// Which table to roll on, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Draw {
    /// Its name, or a part that no other name has. The only table of a file needs none.
    pub table: Option<String>,
    /// The columns to give, if not all, and which column of keys to roll on, if there are several.
    pub columns: Vec<String>,
    /// Notation to roll instead of the table's die. A result past either end takes the end row.
    pub dice: Option<String>,
    /// The column that says how likely each row is.
    pub weight: Option<String>,
    /// Whether each column gets a roll of its own.
    pub each: bool,
    /// Whether a row that was drawn is removed.
    pub unique: bool,
    /// Whether the dice and links in entries stay as they are.
    pub raw: bool,
}

/// One roll of a result, and the columns that it gives.
struct Pick {
    deck: Deck,
    names: Vec<String>,
    /// The rows that `unique` has drawn.
    order: Option<Vec<u32>>,
}

impl Tables {
    /// Reads a file. Its extension says what form it has, and `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let mut reader = Reader::default();
        Ok(Self { document: Document::open(path, &mut reader)?.into(), reader })
    }

    fn compiler<'a>(&self, settings: &'a Settings) -> Result<(Compiler<'a>, usize)> {
        let mut compiler = Compiler::new(settings, self.reader)?;
        let document = compiler.shelf.add(self.document.clone());
        Ok((compiler, document))
    }

    /// Rolls `settings.times` results, and writes each on a line.
    pub fn write(
        &self,
        draw: &Draw,
        settings: &Settings,
        destination: &mut (dyn Write + Send),
    ) -> Result<()> {
        let (mut compiler, document) = self.compiler(settings)?;
        let shape = compiler.shape(document, self.document.find(draw.table.as_deref())?)?;
        let request = Request { columns: &draw.columns, weight: draw.weight.as_deref(), each: draw.each };
        let dice = draw.dice.as_deref().map(|dice| (dice, Place::typed(dice)));
        let style = if draw.raw { Style::Raw } else { Style::Entry };
        let mut picks = Vec::new();
        for view in shape.views(request).map_err(|error| error.concerning(&shape.name))? {
            let dice = dice.as_ref().map(|(dice, place)| (*dice, place));
            let deck = compiler.deck(&view, view.columns.chunks(1), dice, (document, style))?;
            let stream = settings.seed.streams(picks.len() as u64, Purpose::Order).at(0);
            let order = draw.unique.then(|| deck.picker.without_repeats(settings.times, stream)).transpose();
            let order = order.map_err(|error| error.concerning(&shape.name))?;
            picks.push(Pick {
                deck,
                names: view.columns.iter().map(|&at| shape.names[at].clone()).collect(),
                order,
            });
        }
        compiler.follow_links()?;

        let library = &compiler.library;
        let names = || picks.iter().flat_map(|pick| &pick.names);
        let mut records = Records::of_texts(names());
        if settings.show {
            records.add_dice(names().count(), settings.format);
        }
        let cost = picks.iter().map(|pick| library.deck_cost(&pick.deck)).sum();
        let run = RecordRun { settings, records, header: false, cost, is_sequential: false };
        if let [Pick { deck, order: None, .. }] = &picks[..]
            && let Some(listed) = plain_rows(deck, library, settings)
        {
            let choices = |first| {
                Cursor::scheduled(Schedule::of(cost), first, |results| {
                    choose(deck, library, settings, results)
                })
            };
            return Output::to(destination, settings, |output| run.write_chosen(output, &listed, choices));
        }
        let rows = |first| {
            Cursor::scheduled(Schedule::of(cost), first, |results| roll(&picks, library, settings, results))
        };
        Output::to(destination, settings, |output| run.write(output, rows))
    }
}

/// The deck's rows, if they have nothing to fill in and each is likely to be drawn several times.
fn plain_rows<'a>(deck: &Deck, library: &'a Library, settings: &Settings) -> Option<Batch<'a>> {
    const MOST_CELLS: usize = 100_000;
    let len = deck.columns.first()?.len();
    if settings.show || settings.times / 8 < len as u64 || len * deck.columns.len() > MOST_CELLS {
        return None;
    }
    let texts = |entries: &Vec<_>| {
        entries.iter().map(|entry| library.plain_text(entry).map(Into::into)).collect::<Option<_>>()
    };
    let columns =
        deck.columns.iter().map(|entries| texts(entries).map(Column::Texts)).collect::<Option<_>>()?;
    Some(Batch { columns, len, ..Batch::default() })
}

fn roller(settings: &Settings, results: Range<u64>) -> Roller {
    Roller::for_batch(settings.seed.streams(0, Purpose::Results), results, settings.detail())
}

/// Just the index of each row.
fn choose(deck: &Deck, library: &Library, settings: &Settings, results: Range<u64>) -> Batch<'static> {
    roller(settings, results).batch(Vec::new(), |roller, rows, columns| {
        let filler = Filler::new(library, settings.precision, &deck.name);
        let chosen =
            deck.picker.rows(&filler.values(roller, &deck.picker.die, Lanes { rows, inputs: &[] })?);
        columns.push(Column::Numbers(Vec::from_iter(chosen.into_iter().map(u32::cast_signed)).into()));
        Ok(())
    })
}

fn roll<'a>(picks: &'a [Pick], library: &'a Library, settings: &Settings, results: Range<u64>) -> Batch<'a> {
    roller(settings, results.clone()).batch(Vec::new(), |roller, rows, columns| {
        let (lanes, notation, mut dice) = (Lanes { rows, inputs: &[] }, &library.sources.text, Vec::new());
        for Pick { deck, names, order } in picks {
            let filler = Filler::new(library, settings.precision, &deck.name);
            let label = || if picks.len() == 1 { "roll".into() } else { format!("{} roll", names[0]) };
            let chosen: Vec<u32> = match order {
                // The last batch may reach past the end of the run, and of the table.
                Some(order) => results
                    .clone()
                    .map(|draw| order.get(draw as usize).copied().unwrap_or_default())
                    .collect(),
                None => {
                    let values = filler.values(roller, &deck.picker.die, lanes)?;
                    if let Some(record) = roller.take_trace() {
                        let mut shown = shown::dice(&record, notation, Some(deck.picker.span));
                        if settings.format != Format::Json {
                            shown
                                .iter_mut()
                                .zip(values.iter())
                                .for_each(|(text, value)| *text = format!("{value} = {text}").into());
                        }
                        dice.push((label(), Column::Texts(shown)));
                    }
                    deck.picker.rows(&values)
                }
            };
            if order.is_some() && settings.show {
                dice.push((
                    "row".into(),
                    Column::Texts(chosen.iter().map(|row| (row + 1).to_string().into()).collect()),
                ));
            }
            for (entries, name) in deck.columns.iter().zip(names) {
                columns.push(Column::Texts(filler.chosen(roller, entries, &chosen, lanes)?));
                dice.extend(
                    roller
                        .take_trace()
                        .map(|record| (name.clone(), Column::Texts(shown::dice(&record, notation, None)))),
                );
            }
        }
        columns.extend(settings.detail().map(|detail| shown::joined_dice(&dice, rows.len(), detail)));
        Ok(())
    })
}
