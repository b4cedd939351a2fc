//! Turning a WSDL 1.1 description into a test file. docs/wsdl.md describes both.
//!
//! ```text
//! files --documents--> Index --binding, schema, simple--> Operation --service--> Service --print--> Rust
//! ```
//!
//! Text from a file reaches the source in three ways only: as an identifier of ASCII letters and digits, as a literal
//! that Rust's own formatting has escaped, and as a line comment. The generated functions call mr-soap.

mod binding;
mod documents;
mod facets;
mod index;
mod model;
mod names;
mod pattern;
mod print;
mod schema;
mod service;
mod simple;
pub mod stamp;
#[cfg(test)]
mod tests;

pub use model::Service;
pub use print::{TestFile, test_file};
pub use service::{Choice, read};

const WSDL: &str = "http://schemas.xmlsoap.org/wsdl/";
const XSD: &str = "http://www.w3.org/2001/XMLSchema";
