//! How much of a stream the contest reader takes.

use std::io::{self, Read};

use gridhop_formats::ContestReader;

#[test]
fn an_endless_line_is_an_error() {
    for (start, byte) in [("", 0), ("", b' '), ("", b'x'), ("", b'1'), ("2\n", b' '), ("2\n", b'0')]
    {
        let mut reader = ContestReader::new(start.as_bytes().chain(io::repeat(byte)));
        assert!(reader.next().unwrap().is_err());
    }
}

#[test]
fn a_case_is_given_without_reading_beyond_it() {
    struct NotYetTyped;
    impl Read for NotYetTyped {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("the reader waited for more than it needs");
        }
    }
    for text in ["1 2\nYT\n1 2\nYT\n1 2\nY", "1 2\rYT\r1 2\rYT\r"] {
        let mut reader = ContestReader::new(text.as_bytes().chain(NotYetTyped));
        assert_eq!(reader.next().unwrap().unwrap().number(), 1);
        assert_eq!(reader.next_buffered().unwrap().unwrap().number(), 2);
        assert!(reader.next_buffered().is_none());
    }
    assert_eq!(ContestReader::new(b"1 2\nYT\n0 0\n".chain(NotYetTyped)).count(), 1);
}
