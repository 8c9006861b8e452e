//! IES LM-63 photometric files.

use std::path::Path;

use manylight_core::LampProfile;

use crate::{
    Fault, LoadError,
    error::{At, Result, ensure},
    files, limits,
};

/// Reads an IES LM-63 file of type C photometry. Its values are real candela: the table times the
/// file's multiplier and ballast factor.
pub fn load_profile(path: impl AsRef<Path>) -> Result<LampProfile, LoadError> {
    let path = path.as_ref();
    files::read(path, limits::PROFILE_BYTES)
        .and_then(|bytes| parse_profile(&String::from_utf8_lossy(&bytes)))
        .map_err(|fault| fault.in_file(path))
}

/// As [`load_profile`], from the file's text.
pub fn parse_profile(text: &str) -> Result<LampProfile, Fault> {
    let mut lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let tilt = lines
        .find_map(|(line, _)| {
            let (key, value) = line.split_once('=')?;
            key.trim().eq_ignore_ascii_case("TILT").then(|| value.trim())
        })
        .ok_or_else(|| Fault::invalid("it has no TILT= line, so it is not an IES LM-63 file"))?;
    let words = lines.flat_map(|(text, line)| {
        // Files from DOS end in Ctrl-Z.
        let words = text.split(|c: char| c.is_whitespace() || c == ',' || c == '\x1a');
        words.filter(|word| !word.is_empty()).map(move |word| (word, line))
    });
    let mut numbers = Numbers { words, line: 0 };
    if tilt.eq_ignore_ascii_case("INCLUDE") {
        // How output varies as the lamp leans. The table is for the lamp as it was measured.
        numbers.next("the lamp's orientation")?;
        let pairs = numbers.count("the number of tilt angles")?;
        numbers.list(2 * pairs, "the tilt table")?;
    }
    let profile = read_table(&mut numbers).at(format_args!("line {}", numbers.line))?;
    // Spare numbers mean that the counts are wrong, or that decimals were written with commas.
    match numbers.words.next() {
        Some((word, line)) if word.parse::<f32>().is_ok() => {
            Err(Fault::invalid("there are more numbers than the counts of angles call for")
                .at(format_args!("line {line}")))
        }
        _ => Ok(profile),
    }
}

struct Numbers<Words> {
    words: Words,
    line: usize,
}

impl<'a, Words: Iterator<Item = (&'a str, usize)>> Numbers<Words> {
    fn next(&mut self, what: &str) -> Result<f32> {
        let ended = || Fault::invalid(format_args!("the file ends within {what}"));
        let (word, line) = self.words.next().ok_or_else(ended)?;
        self.line = line;
        let number = word.parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| Fault::invalid(format_args!("{word:.20?} in {what} is not a number")))
    }

    fn count(&mut self, what: &str) -> Result<usize> {
        let count = self.next(what)?;
        ensure!(
            count.fract() == 0.0 && (1.0..=10_000.0).contains(&count),
            "{what} is {count}, but must be a whole number from 1 to 10000"
        );
        Ok(count as usize)
    }

    fn list(&mut self, count: usize, what: &str) -> Result<Vec<f32>> {
        (0..count).map(|_| self.next(what)).collect()
    }

    fn angles(&mut self, count: usize, what: &str, most: f32) -> Result<Vec<f32>> {
        let angles = self.list(count, what)?;
        ensure!(
            angles.is_sorted_by(|a, b| a < b) && angles[0] >= 0.0 && angles[count - 1] <= most,
            "{what} must rise within 0 to {most} degrees"
        );
        Ok(angles)
    }
}

fn read_table<'a>(
    numbers: &mut Numbers<impl Iterator<Item = (&'a str, usize)>>,
) -> Result<LampProfile> {
    numbers.list(2, "the number of lamps and their lumens")?;
    let multiplier = numbers.next("the candela multiplier")?;
    let rows = numbers.count("the number of vertical angles")?;
    let planes = numbers.count("the number of horizontal angles")?;
    match numbers.next("the photometric type")? {
        1.0 => {}
        2.0 => return Err(Fault::unsupported("type B photometry")),
        3.0 => return Err(Fault::unsupported("type A photometry")),
        other => return Err(Fault::invalid(format_args!("{other} is not a photometric type"))),
    }
    numbers.list(4, "the lamp's size")?;
    let scale = multiplier * numbers.next("the ballast factor")?;
    ensure!(scale > 0.0, "the candela multiplier and ballast factor must be more than zero");
    numbers.list(2, "the lamp's watts")?;
    let vertical = numbers.angles(rows, "the vertical angles", 180.0)?;
    let horizontal = numbers.angles(planes, "the horizontal angles", 360.0)?;
    let table = numbers.list(rows * planes, "the candela values")?;
    let (horizontal, planes): (Vec<f32>, Vec<usize>) = unfold(&horizontal).into_iter().unzip();
    let candela = planes.iter().flat_map(|plane| &table[plane * rows..][..rows]);
    LampProfile::new(vertical, horizontal, candela.map(|value| value * scale).collect())
        .ok_or_else(|| Fault::invalid("a candela value is negative or too large"))
}

/// Writes out the symmetry that the first and last horizontal angles imply: each angle around the
/// lamp, with the measured plane that it repeats.
fn unfold(measured: &[f32]) -> Vec<(f32, usize)> {
    let mirrors: &[f32] = match (measured[0], measured[measured.len() - 1]) {
        (0.0, 90.0) => &[90.0, 180.0],
        (0.0, 180.0) => &[180.0],
        (90.0, 270.0) => &[90.0],
        _ => &[],
    };
    let mut planes: Vec<(f32, usize)> = measured.iter().copied().zip(0..).collect();
    for mirror in mirrors {
        let reflect = |(angle, plane)| (f32::rem_euclid(2.0 * mirror - angle, 360.0), plane);
        planes.extend(planes.clone().into_iter().map(reflect));
    }
    planes.sort_by(|a, b| a.0.total_cmp(&b.0));
    planes.dedup_by_key(|(angle, _)| *angle);
    planes
}
