//! Fills in templates, for many results at once.

use std::borrow::Cow;

use super::cost::{BYTES_A_UNIT, WORK_A_FILLING};
use super::{Deck, Filling, Library, Part, Template};
use crate::diagnostic::{Error, Result};
use crate::eval::{Column, Lanes, Roller, Values, positions_by_index};
use crate::limits::{self, Limit};
use crate::number::Precision;
use crate::output::Buffer;
use crate::plan::{Plan, repeat_count};

type Texts<'a> = Vec<Cow<'a, str>>;

#[derive(Clone, Copy)]
pub struct Filler<'a> {
    library: &'a Library,
    precision: Precision,
    /// The table or column that a message names.
    subject: &'a str,
    depth: usize,
}

impl<'a> Filler<'a> {
    pub fn new(library: &'a Library, precision: Precision, subject: &'a str) -> Self {
        Self { library, precision, subject, depth: 0 }
    }

    fn refuse(self, limit: Limit) -> Error {
        Error::new(limit).concerning(self.subject)
    }

    fn explain(self, error: Error) -> Error {
        self.library.sources.locate(error).concerning(self.subject)
    }

    /// The results of a plan whose notation is among the library's sources.
    pub fn values(self, roller: &mut Roller, plan: &Plan, lanes: Lanes) -> Result<Values> {
        roller.next_result();
        roller.explaining(|error| self.explain(error), |roller| roller.values(plan, lanes))
    }

    /// For each lane, the template of its choice, filled in.
    pub fn chosen(
        self,
        roller: &mut Roller,
        templates: &[Template],
        choices: &[u32],
        lanes: Lanes,
    ) -> Result<Texts<'a>> {
        let mut unfilled = Vec::new();
        let plain = |(position, &choice): (usize, &u32)| {
            Cow::Borrowed(self.library.plain_text(&templates[choice as usize]).unwrap_or_else(|| {
                unfilled.push(position as u32);
                ""
            }))
        };
        let mut texts: Texts = choices.iter().enumerate().map(plain).collect();
        let indexes: Vec<i32> = unfilled.iter().map(|&position| choices[position as usize] as i32).collect();
        for (choice, members) in positions_by_index(&indexes, templates.len()) {
            let positions: Vec<u32> = members.into_iter().map(|member| unfilled[member as usize]).collect();
            let filled =
                self.fill(roller, &templates[choice], Lanes { rows: &lanes.rows_at(&positions), ..lanes })?;
            positions
                .into_iter()
                .zip(filled)
                .for_each(|(position, text)| texts[position as usize] = text.into());
        }
        Ok(texts)
    }

    fn fill(self, roller: &mut Roller, template: &Template, lanes: Lanes) -> Result<Vec<String>> {
        let mut texts: Vec<String> = lanes.rows.iter().map(|_| String::with_capacity(56)).collect();
        for part in self.library.parts(template) {
            match *part {
                Part::Text(ref text) => {
                    texts
                        .iter_mut()
                        .try_for_each(|whole| self.append(roller, whole, self.library.text(text)))?;
                }
                Part::Column(column) => {
                    let Column::Texts(earlier) = &lanes.inputs[self.library.columns[column as usize].0]
                    else {
                        continue;
                    };
                    let mut pairs = texts.iter_mut().zip(lanes.rows);
                    pairs.try_for_each(|(whole, &row)| self.append(roller, whole, &earlier[row as usize]))?;
                }
                Part::Once(filling) => {
                    self.each(roller, filling, lanes, &mut |roller, lane, text| {
                        self.append(roller, &mut texts[lane], text)
                    })?;
                }
                Part::Repeated(times, filling) => self.repeat(roller, times, filling, lanes, &mut texts)?,
            }
        }
        Ok(texts)
    }

    fn append(self, roller: &mut Roller, whole: &mut String, text: &str) -> Result<()> {
        if whole.len() + text.len() > limits::TEXT_BYTES {
            return Err(self.refuse(Limit::Text));
        }
        whole.push_str(text);
        roller.spend(0, 1 + (text.len() / BYTES_A_UNIT) as u64).map_err(|limit| self.refuse(limit))
    }

    /// Gives `take` the text for each lane.
    fn each(
        self,
        roller: &mut Roller,
        filling: Filling,
        lanes: Lanes,
        take: &mut dyn FnMut(&mut Roller, usize, &str) -> Result<()>,
    ) -> Result<()> {
        roller.spend(0, WORK_A_FILLING * lanes.len() as u64).map_err(|limit| self.refuse(limit))?;
        match filling {
            Filling::Roll(roll) => {
                let (values, mut digits) =
                    (self.values(roller, &self.library.rolls[roll as usize], lanes)?, Buffer::default());
                values.iter().enumerate().try_for_each(|(lane, value)| {
                    digits.truncate(0);
                    digits.number(value, self.precision, 0);
                    take(roller, lane, str::from_utf8(digits.as_bytes()).unwrap_or_default())
                })
            }
            Filling::Draw(deck) => {
                let texts = self.draw(roller, &self.library.linked[deck as usize], lanes)?;
                texts.iter().enumerate().try_for_each(|(lane, text)| take(roller, lane, text))
            }
        }
    }

    fn draw(self, roller: &mut Roller, deck: &'a Deck, lanes: Lanes) -> Result<Texts<'a>> {
        let inner = Self { subject: &deck.name, depth: self.depth + 1, ..self };
        if inner.depth > limits::NESTING {
            return Err(inner.refuse(Limit::Links));
        }
        let rows = deck.picker.rows(&inner.values(roller, &deck.picker.die, lanes)?);
        inner.chosen(roller, &deck.columns[0], &rows, lanes)
    }

    /// Round by round, for the lanes that want more.
    fn repeat(
        self,
        roller: &mut Roller,
        times: u32,
        filling: Filling,
        lanes: Lanes,
        texts: &mut [String],
    ) -> Result<()> {
        let times = &self.library.rolls[times as usize];
        let values = self.values(roller, times, lanes)?;
        let count = |(value, &row)| {
            repeat_count(value).unwrap_or_else(|fault| {
                roller.fail(row, || self.explain(Error::at(times.span, fault)));
                0
            })
        };
        let counts: Vec<u64> = values.iter().zip(lanes.rows).map(count).collect();
        let mut wanting: Vec<u32> = (0..lanes.len() as u32).collect();
        for round in 0.. {
            wanting.retain(|&lane| counts[lane as usize] > round);
            if wanting.is_empty() {
                break;
            }
            let rows = lanes.rows_at(&wanting);
            self.each(roller, filling, Lanes { rows: &rows, ..lanes }, &mut |roller, position, text| {
                let whole = &mut texts[wanting[position] as usize];
                self.append(roller, whole, if round == 0 { "" } else { ", " })?;
                self.append(roller, whole, text)
            })?;
        }
        Ok(())
    }
}
