//! The parser's messages, in an artist's words rather than Rust's.

/// What the parser says, and what to say in its place.
const PHRASES: [(&str, &str); 12] = [
    ("invalid type: map, expected a sequence", "a list's heading has two brackets, as [[lights]]"),
    (
        "invalid type: unit variant, expected struct variant",
        "write { classic = { ... } } with its numbers",
    ),
    ("invalid unquoted key", "this key needs quotes"),
    ("invalid type: map", "found a table"),
    ("invalid type: sequence", "found a list"),
    ("invalid type: floating point", "found"),
    ("invalid type:", "found"),
    ("expected f32", "expected a number"),
    ("expected u32", "expected a whole number"),
    ("expected a boolean", "expected true or false"),
    ("an array of length 3", "3 numbers, as [1, 0.5, 0]"),
    ("unknown variant", "unknown value"),
];

pub(super) fn plain(message: &str) -> String {
    let reword = |message: String, (said, meant): &(&str, &str)| message.replace(said, meant);
    let message = PHRASES.iter().fold(message.trim().into(), reword);
    match message.split_once("expected struct ") {
        Some((found, _)) => format!("{found}expected a table, as {{ key = value }}"),
        None if ["escape", "unicode"].iter().any(|word| message.contains(word)) => {
            format!("{message}; in a path, write / for \\")
        }
        None => message,
    }
}
