//! YAML to a tree of strings that know their places.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::ErrorKind;
use serde_saphyr::{ExternalMessageSource, Location, Spanned};

use crate::diagnostic::Source;
use crate::diagnostic::{Error, Result, Span};
use crate::limits::{self, Limit};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum Problem {
    #[error("`{0}` is given twice")]
    #[diagnostic(help("rename one, or remove it"))]
    Twice(String),
    #[error("a sheet is one YAML document, and here another starts")]
    #[diagnostic(help("remove the `---` above it"))]
    SecondDocument,
    #[error("this is not valid YAML: {0}")]
    #[diagnostic(help("{1}"))]
    Invalid(String, &'static str),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// Where it is in its file.
    pub offset: usize,
}

#[derive(Clone, Debug)]
pub enum Value {
    Empty,
    /// A string, a number, or true or false.
    Scalar(String),
    Map(Vec<Field>),
    List,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: String,
    pub offset: usize,
    pub node: Node,
}

pub fn read(source: &Arc<Source>) -> Result<Node> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        null_as_string: true,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_depth: limits::NESTING,
            max_nodes: limits::YAML_NODES,
            max_total_scalar_bytes: limits::INPUT_BYTES,
            max_aliases: limits::YAML_NODES,
            max_anchors: limits::YAML_NODES,
            max_merge_keys: limits::YAML_NODES,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_str_with_options(&source.text, options).map_err(|cause| explain(&cause, source))
}

fn offset_of(location: Location) -> usize {
    location.span().byte_offset().unwrap_or_default() as usize
}

fn explain(cause: &serde_saphyr::Error, source: &Source) -> Error {
    use serde_saphyr::Error::{
        AliasExpansionLimitExceeded, AliasReplayLimitExceeded, DuplicateMappingKey, ExternalMessage,
        MultipleDocuments,
    };
    // A syntax error knows its place only in characters.
    let characters = cause.location().map_or(0, |location| location.span().offset() as usize);
    let start = source.text.char_indices().nth(characters).map_or(source.text.trim_end().len(), |(at, _)| at);
    let message = cause.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    let line = source.text.lines().nth(source.line_at(start) - 1).unwrap_or_default();
    let error = match (cause.original_error(), cause.budget_breach()) {
        (DuplicateMappingKey { key, .. }, _) => Error::new(Problem::Twice(key.clone().unwrap_or_default())),
        (MultipleDocuments { .. }, _) => Error::new(Problem::SecondDocument),
        (_, Some(BudgetBreach::Depth { .. })) => Error::new(Limit::Nesting),
        (ExternalMessage { source, .. }, _) if is_too_deep(source) => Error::new(Limit::Nesting),
        (_, Some(_)) | (AliasReplayLimitExceeded { .. } | AliasExpansionLimitExceeded { .. }, _) => {
            Error::new(Limit::Yaml)
        }
        _ if line.starts_with('\t') => {
            Error::new(Problem::Invalid(message.into(), "indent with spaces, not tabs"))
        }
        _ => Error::new(Problem::Invalid(message.into(), QUOTE_IT)),
    };
    source.locate(error.with_span(Span { start, end: start + 1 }))
}

fn is_too_deep(cause: &ExternalMessageSource) -> bool {
    matches!(cause, ExternalMessageSource::Parser(cause) if *cause.kind() == ErrorKind::RecursionLimitExceeded)
}

pub const QUOTE_IT: &str =
    "put quotes around a value that starts with @, {, [ or *, or that has a colon in it";

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned { value, defined, .. } = Spanned::deserialize(deserializer)?;
        Ok(Self { value, offset: offset_of(defined) })
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a number, a string or a map")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Empty)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    /// The decimal point stays, because it makes a range continuous.
    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Scalar(if value.fract() == 0.0 { format!("{value:.1}") } else { value.to_string() }))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Scalar(value.trim().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, node)) = map.next_entry::<Spanned<String>, Node>()? {
            entries.push(Field { key: key.value.trim().into(), offset: offset_of(key.defined), node });
        }
        Ok(Value::Map(entries))
    }
}
