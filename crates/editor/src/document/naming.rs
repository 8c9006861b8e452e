//! Names that tell lamps apart.

use std::collections::HashMap;

use manylight_assets::Stage;

/// A name's stem and the number at its end, if any: `Lamp 12` is `("Lamp", Some(12))`.
fn split_number(name: &str) -> (&str, Option<u32>) {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match name[stem.len()..].parse() {
        Ok(number) => (stem.trim_end_matches([' ', '.', '_', '-']), Some(number)),
        Err(_) => (name, None),
    }
}

/// A key that sorts names as people do: in any case, and with `Lamp 9` before `Lamp 10`.
pub(crate) fn natural_order(name: &str) -> (String, Option<u32>) {
    let (stem, number) = split_number(name);
    (stem.to_lowercase(), number)
}

/// Hands out names that nothing on a stage has.
pub(crate) struct Namer(HashMap<String, u64>);

impl Namer {
    pub fn new(stage: &Stage) -> Self {
        let rig = stage.rig();
        let names = (stage.lamps().iter().map(|staged| &staged.lamp.name))
            .chain(stage.lamps().iter().map(|staged| &staged.lamp.group))
            .chain(rig.props.iter().map(|prop| &prop.name))
            .chain(rig.views.iter().map(|view| &view.name));
        let mut highest = HashMap::<String, u64>::new();
        for (stem, number) in names.map(|name| split_number(name)) {
            let highest = highest.entry(stem.into()).or_default();
            *highest = u64::from(number.unwrap_or(1)).max(*highest);
        }
        Self(highest)
    }

    /// The stem of `name` with its next free number.
    pub fn next(&mut self, name: &str) -> String {
        let stem = split_number(name).0;
        let number = self.0.entry(stem.into()).or_default();
        *number += 1;
        format!("{stem} {number}").trim_start().into()
    }
}
