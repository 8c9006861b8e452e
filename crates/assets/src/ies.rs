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
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut lines = text.split(['\n', '\r']).zip(1..);
    let (tilt, line) = lines
        .find_map(|(text, line)| {
            let (key, value) = text.split_once('=')?;
            key.trim().eq_ignore_ascii_case("TILT").then(|| (value.trim(), line))
        })
        .ok_or_else(|| Fault::invalid("it has no TILT= line, so it is not an IES LM-63 file"))?;
    let words = lines.flat_map(|(text, line)| {
        // Files from DOS end in Ctrl-Z.
        let words = text.split(|c: char| c.is_whitespace() || c == ',' || c == '\x1a');
        words.filter(|word| !word.is_empty()).map(move |word| (word, line))
    });
    let mut numbers = Numbers { words, line };
    let has_tilt_table = tilt.eq_ignore_ascii_case("INCLUDE");
    let profile =
        read_table(&mut numbers, has_tilt_table).at(format_args!("line {}", numbers.line))?;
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
        number.ok_or_else(|| {
            Fault::invalid(format_args!(
                "{:?} in {what} is not a number",
                word.chars().take(20).collect::<String>()
            ))
        })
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
    has_tilt_table: bool,
) -> Result<LampProfile> {
    if has_tilt_table {
        // How output varies as the lamp leans. The candela are for the lamp as it was measured.
        numbers.next("the lamp's orientation")?;
        let pairs = numbers.count("the number of tilt angles")?;
        numbers.list(2 * pairs, "the tilt table")?;
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Doubled by its multiplier, then halved by its ballast factor.
    const QUADRANT: &str = "IESNA:LM-63-2002\n[LUMINAIRE] Wall washer\nTILT=NONE\n\
        1 -1 2.0 3 2 1 2 0.1 0.1 0\n0.5 1 20\n0 45 90\n0 90\n800 400 0\n800 100.5 0\n";

    #[test]
    fn values_are_real_candela_and_a_quadrant_repeats_all_round() {
        let profile = parse_profile(&QUADRANT.replace("2.0", "4.0")).unwrap();
        assert_eq!(profile.peak_candela(), 1600.0);
        let around = [0.0, 45.0, 90.0, 180.0, 270.0].map(|angle| profile.candela(45.0, angle));
        assert_eq!(around, [800.0, 500.5, 201.0, 800.0, 201.0]);
        assert_eq!(profile.candela(120.0, 0.0), 0.0);
    }

    #[test]
    fn half_tables_are_mirrored_about_their_own_plane() {
        let half = |angles: &str| {
            let text = format!("TILT=NONE\n1 -1 1 1 3 1 2 0 0 0\n1 1 0\n45\n{angles}\n10 20 30");
            let profile = parse_profile(&text).unwrap();
            [0.0, 90.0, 180.0, 270.0].map(|angle| profile.candela(45.0, angle))
        };
        assert_eq!(half("0 90 180"), [10.0, 20.0, 30.0, 20.0]);
        assert_eq!(half("90 180 270"), [20.0, 10.0, 20.0, 30.0]);
    }

    #[test]
    fn files_as_makers_save_them_read_the_same() {
        let variants = [
            format!("\u{feff}{}\x1a", QUADRANT.replace('\n', "\r\n")),
            QUADRANT.replace('\n', "\r"),
            QUADRANT.replace("TILT=NONE", "tilt = none").replace("0 45 90", "0,45,\n\t90"),
            QUADRANT.replace("NONE", "INCLUDE\n1\n2\n0 90\n1 0.9") + "END\n",
        ];
        for text in variants {
            assert_eq!(parse_profile(&text).unwrap(), parse_profile(QUADRANT).unwrap(), "{text}");
        }
    }

    #[test]
    fn a_broken_file_gives_the_line_and_the_cause() {
        for (from, to, message) in [
            ("TILT", "SLANT", "no TILT= line"),
            ("100.5 0\n", "", "line 9: the file ends within the candela values"),
            ("400", "NaN", "line 8: \"NaN\" in the candela values is not a number"),
            ("100.5", "100,5", "line 9: there are more numbers"),
            ("0 45 90", "0 95 90", "line 6: the vertical angles must rise"),
            ("2.0 3", "2.0 3e9", "line 4: the number of vertical angles is 3000000000"),
            ("3 2 1", "3 2 2", "line 4: type B photometry is not supported"),
            ("400", "-400", "negative"),
        ] {
            let fault = parse_profile(&QUADRANT.replace(from, to)).unwrap_err().to_string();
            assert!(fault.contains(message), "{fault}");
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_else_stays_within_its_peak() {
        let words = ["", "0", "1", "-1", "90", "360", "1e38", "1e-40", "9999", "x", "\n"];
        for mut random in crate::fixtures::seeds(2000) {
            let mut text: Vec<&str> = QUADRANT.split([' ', '\n']).collect();
            for _ in 0..random.usize(1..4) {
                let place = random.usize(5..text.len());
                text[place] = words[random.usize(..words.len())];
            }
            let Ok(profile) = parse_profile(&text.join("\n")) else { continue };
            let share = profile.share([random.f32() - 0.5, random.f32() - 0.5, -random.f32()]);
            assert!((0.0..=1.001).contains(&share), "{share} from {text:?}");
        }
    }
}
