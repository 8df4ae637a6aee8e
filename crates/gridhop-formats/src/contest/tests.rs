use std::io::{self, Read};

use gridhop::{Pos, WALL};

use super::*;

/// Hands out its bytes in pieces of a fixed size.
struct Pieces<'a>(&'a [u8], u64);

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(self.1).read(buffer)
    }
}

/// All that a case means: its width, costs, named groups, start and goal.
type Meaning = (u32, Vec<f64>, Vec<(String, Vec<Pos>)>, [Pos; 2]);

fn meaning(case: ContestCase) -> Meaning {
    let ends = [case.start(), case.goal()];
    let grid = case.into_grid().unwrap();
    let groups =
        grid.portals().map(|(_, group)| (group.name().unwrap().into(), group.cells().into()));
    (grid.size().width, grid.costs().collect(), groups.collect(), ends)
}

/// Every level of vector instructions that this machine has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [None];
    between.into_iter().flatten().chain([Level::baseline(), best]).collect()
}

/// The cases and the error, which must not depend on the processor or on how the bytes arrive.
fn read(text: &[u8]) -> (Vec<Meaning>, Option<String>) {
    let read_as = |level, piece| {
        let (mut cases, mut fault) = (Vec::new(), None);
        for case in
            (ContestReader { tools: Tools::new(level), ..ContestReader::new(Pieces(text, piece)) })
        {
            assert_eq!(fault, None, "nothing follows an error");
            match case {
                Ok(case) => cases.push(meaning(case)),
                Err(error) => fault = Some(error.to_string()),
            }
        }
        (cases, fault)
    };
    let careful = read_as(Level::new(), 1);
    for (level, piece) in levels().into_iter().flat_map(|level| [(level, 150), (level, u64::MAX)]) {
        assert_eq!(read_as(level, piece), careful, "{}", String::from_utf8_lossy(text));
    }
    careful
}

fn random_case(rng: &mut fastrand::Rng, maze: bool, width: usize) -> (String, Meaning) {
    let height = if maze { width } else { rng.usize(1..6) };
    let (letters, ends) = if maze { ("000000000111123456789", "SE") } else { ("EEBBSR", "YT") };
    let mut cells: Vec<u8> =
        (0..width * height).map(|_| rng.choice(letters.bytes()).unwrap()).collect();
    let start = rng.usize(..cells.len());
    let goal = (start + rng.usize(1..cells.len())) % cells.len();
    [cells[start], cells[goal]] = [0, 1].map(|end| ends.as_bytes()[end]);
    let mut text = if maze { format!("{width}\n") } else { format!("{height} {width}\n") };
    text.extend(cells.chunks(width).flat_map(|row| [str::from_utf8(row).unwrap(), "\n"]));

    let pos = |index: usize| Pos::new((index % width) as u32, (index / width) as u32, 0);
    let costs = cells.iter().map(|cell| match (cell, maze) {
        (b'1' | b'R', _) | (b'S', false) => WALL,
        (b'B', _) => 2.0,
        _ => 1.0,
    });
    let groups = (b'2'..=b'9').filter(|digit| cells.contains(digit)).map(|digit| {
        let members = (0..cells.len()).filter(|&index| cells[index] == digit).map(pos);
        (char::from(digit).to_string(), members.collect())
    });
    (text, (width as u32, costs.collect(), groups.collect(), [pos(start), pos(goal)]))
}

#[test]
fn rows_of_widths_around_vector_borders_are_read_exactly() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (maze, widths) in [(true, &[2, 63, 64, 65][..]), (false, &[2, 31, 64, 127, 128, 129, 300])]
    {
        let (text, cases): (String, Vec<_>) =
            widths.iter().map(|&width| random_case(&mut rng, maze, width)).unzip();
        assert_eq!(read(text.as_bytes()), (cases, None));
    }
}

#[test]
fn typed_and_pasted_text_means_what_clean_text_does() {
    let mut rng = fastrand::Rng::with_seed(2);
    for maze in [true, false] {
        let (clean, cases): (String, Vec<_>) =
            [5, 2, 17].map(|width| random_case(&mut rng, maze, width)).into_iter().unzip();
        let spaced = |space: &str| -> String {
            let spread = |line: &str| line.split("").collect::<Vec<_>>().join(space) + "\n";
            let is_size = |line: &str| ["5", "2", "17"].contains(&line) || line.contains(' ');
            clean
                .lines()
                .map(|l| if is_size(l) { l.replace(' ', space) + "\n" } else { spread(l) })
                .collect()
        };
        let mut texts = vec![
            clean.trim_end().to_owned(),
            clean.to_lowercase(),
            format!("\u{feff}{clean}\x1a"),
            format!("Sample Input\n\n{clean}"),
            format!("样例输入\n```\n{clean}```\n样例输出\n4\nOh No!\n"),
            format!("{clean}{}\n\n", if maze { "0" } else { "0 0\nanything" }),
        ];
        texts.extend([" ", "\t", "\u{a0}", "\u{3000}"].map(spaced));
        let ends = ["\r\n", "\r", "\n\n", "\r\n\r\n", "\r\r\n", " \n", "\n    ", "\n \u{a0}\n"];
        texts.extend(ends.map(|end| clean.replace('\n', end)));
        let mut forms: Vec<Vec<u8>> = texts.into_iter().map(String::into_bytes).collect();
        forms.push(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect());
        forms.push(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect());
        forms.push(encoding_rs::GBK.encode(&format!("样例输入\n{clean}样例输出\n4\n")).0.into());
        forms.push(spaced("\u{a0}").chars().map(|latin_1| latin_1 as u8).collect());
        for form in forms {
            assert_eq!(read(&form), (cases.clone(), None), "{}", String::from_utf8_lossy(&form));
        }
    }
}

#[test]
fn cases_go_on_after_pasted_answers() {
    let (cases, fault) = read(b"Input 1\n1 2\nYT\nOutput 1\n1\nInput 2\n1 3\nYBT\nOutput 2\n3\n");
    assert_eq!((cases.len(), fault), (2, None));
}

#[test]
fn each_fault_has_its_case_line_column_and_what_was_expected() {
    let (maze, tank) = ("2\nS0\n0E\n", "1 2\nYT\n");
    for (before, text, place, words) in [
        (maze, "3\nS00\n00\n00E\n", (6, 3), "too short: expected a length of 3, found 2"),
        (maze, "3\nS2\n\n00E\n", (5, 3), "too short: expected a length of 3, found 2"),
        (maze, "2\nS0\n 0 E 0 0\n", (6, 6), "too long: expected a length of 2, found 4"),
        (maze, "2\n00\n0E\n", (4, 1), "no start: expected one S"),
        (tank, "1 2\nYE\n", (3, 1), "no goal: expected one T"),
        (
            maze,
            "2\nSE\n0S\n\n",
            (6, 2),
            "a second start: expected only one S, which is cell 1 of row 1",
        ),
        (tank, "1 3\nTYT\n\n", (4, 3), "a second goal"),
        (tank, "1 3\nY?T\n\n", (4, 2), "\"?\" is not a battle-city cell: expected E (empty)"),
        (tank, "1 3\n\u{3000}YéT\n", (4, 3), "\"é\" is not"),
        (maze, "2\nS\x10\n0E\n", (5, 2), "is not a teleport-maze cell"),
        (maze, "3\nS0E\n", (6, 1), "ends too early: expected a row of length 3"),
        (tank, "2 2\nYT\n0 0\n", (5, 1), "rows are missing"),
        (maze, "16385\n", (4, 1), "over the limit: expected at most 268435456 cells"),
        (tank, "99999999999999999999999 9\n", (3, 1), "over the limit"),
        (tank, "0 5\n", (3, 1), "has no cells"),
        (maze, "0\n2\nSE\n00\n", (4, 1), "has no cells"),
        (maze, "00\n", (4, 2), "expected a teleport-maze size line"),
        (maze, "2 2\n", (4, 3), "expected a teleport-maze size line"),
        (tank, "EE\n1 2\nYT\n", (3, 1), "expected a battle-city size line"),
        (tank, "2\n", (3, 2), "expected a battle-city size line"),
        (tank, "the end\n", (3, 1), "expected a battle-city size line"),
        ("", "-3\n", (1, 1), "expected a size line"),
        ("", "3x4\n", (1, 2), "expected a size line"),
        ("", "S.#\n..E\n", (1, 1), "expected a size line"),
        ("", "YBT\n1 2\nYT\n", (1, 1), "expected a size line"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            let (cases, fault) = read(format!("{before}{text}").replace('\n', line_end).as_bytes());
            let (fault, earlier) = (fault.expect(text), usize::from(!before.is_empty()));
            let opening = format!("line {}, column {}: case {}: ", place.0, place.1, earlier + 1);
            assert!(fault.starts_with(&opening) && fault.contains(words), "{text:?}: {fault}");
            assert_eq!(cases.len(), earlier, "{text:?}");
        }
    }
}

#[test]
fn the_quick_reader_agrees_with_the_careful_one_on_every_byte() {
    for byte in 0..=255 {
        for (before, after) in [("2\nS", "\n0E\n\n"), ("1 3\nY", "T\n\n")] {
            let (cases, fault) = read(&[before.as_bytes(), &[byte], after.as_bytes()].concat());
            let allowed = if before.starts_with('2') { "0123456789" } else { "EBSRebsr" };
            assert_eq!(fault.is_none(), allowed.as_bytes().contains(&byte), "{byte}");
            assert_eq!(cases.len(), usize::from(fault.is_none()));
        }
    }
}

#[test]
fn a_row_may_be_wider_than_the_buffer() {
    let text = format!("2 400000\nY{0}\n {0}T", "B".repeat(399_999));
    let case = ContestReader::new(Pieces(text.as_bytes(), 50_000)).next().unwrap().unwrap();
    assert_eq!(case.goal(), Pos::new(399_999, 1, 0));
    assert_eq!(case.into_grid().unwrap().costs().sum::<f64>(), 1_599_998.0);
}
