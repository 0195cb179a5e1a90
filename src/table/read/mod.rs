//! From a file to cells: one reader for each format.

pub mod delimited;
pub mod markdown;
pub mod plain;
