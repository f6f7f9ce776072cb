use nerlet::Position;

fn counts(position: Position) -> [u64; 3] {
    [position.bytes, position.code_points, position.utf16_units]
}

#[test]
fn byte_offsets_become_code_points_and_utf16_units() {
    let (text, mut position) = ("«Forlì» 😀 Bari".as_bytes(), Position::default());
    for (offset, expected) in [(16, [16, 10, 11]), (2, [2, 1, 1]), (99, [20, 14, 15])] {
        position.seek(text, offset);
        assert_eq!(counts(position), expected);
    }
    for (offset, expected) in [(7, [7, 4, 4]), (17, [17, 9, 9])] {
        position.seek("میں لاہور گیا".as_bytes(), offset);
        assert_eq!(counts(position), expected);
    }
}

#[test]
fn any_bytes_in_any_chunks_count_as_a_lossy_decoder_counts_them() {
    let edges = b"a\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5";
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text = Vec::from_iter((0..30).map(|_| *random.choice(edges).unwrap()));
        let mut position = Position::default();
        text.chunks(random.usize(1..9)).for_each(|chunk| position.advance(chunk));
        let decoded = String::from_utf8_lossy(&text);
        let expected = [text.len(), decoded.chars().count(), decoded.encode_utf16().count()];
        assert_eq!(counts(position), expected.map(|count| count as u64), "{text:x?}");
    }
}
