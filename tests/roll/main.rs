//! Tests of the real binary, and of the library as other programs see it.

mod designer;
mod distributions;
mod docs;
mod edges;
mod folder;
mod games;
mod hook;
mod library;
mod limits;
mod links;
mod messages;
mod misreadings;
mod names;
mod notes;
mod odds;
mod pools;
mod prep;
#[cfg(unix)]
mod prompt;
mod released;
mod rolling;
mod seeds;
mod sheets;
#[cfg(unix)]
mod shells;
mod table_formats;
mod tables;
#[cfg(unix)]
mod terminal;
mod variables;
