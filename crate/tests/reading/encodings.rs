use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

use crate::{CLEAN, TABLE, failure, read};

fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into()
}

#[test]
fn legacy_encodings_are_guessed_however_late_they_show() {
    for (encoding, words) in [
        (GBK, "今天北京的天气很好我们去公园散步"),
        (BIG5, "今天台北的天氣很好我們去公園散步"),
        (SHIFT_JIS, "日本語の文字コードを判定するための文章です。"),
        (WINDOWS_1251, "Сегодня в Москве хорошая погода"),
        (WINDOWS_1252, "Le café était fermé à Noël"),
    ] {
        for plain in [0, 20_000] {
            let text = format!("note|n\n{}{words}|2\n{words}|3\n", "ash|1\n".repeat(plain));
            let outcome = read(encode(&text, encoding), "");
            assert_eq!(outcome.rows[plain..], [[words, "2"], [words, "3"]]);
            assert!(outcome.notes.contains(&format!("Encoding: {}", encoding.name())));
        }
    }
}

#[test]
fn utf16_needs_a_mark_or_the_option() {
    let marked = || "\u{feff}".encode_utf16().chain(CLEAN.encode_utf16());
    let little: Vec<_> = marked().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&little, "").table(), TABLE);
    assert_eq!(read(marked().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), "").table(), TABLE);
    assert_eq!(read(&little[2..], "encoding=utf-16le").table(), TABLE);
    assert!(failure(&little[2..], "").contains("UTF-16"));
}

#[test]
fn a_damaged_character_costs_only_its_record() {
    let utf8 = ["name,n\n松树,1\n".as_bytes(), b"\xe6\xa0,2\n", "柳树,3\n".as_bytes()].concat();
    let gbk = [&encode("name,n\n松树,1\n", GBK)[..], b"\xca,2\n", &encode("柳树,3\n", GBK)].concat();
    for outcome in [read(utf8, ""), read(gbk, "encoding=gbk")] {
        assert_eq!(outcome.table(), "name STRING|n BIGINT / 松树|1 / 柳树|3");
        assert_eq!(outcome.rejected_lines(), [3]);
        assert!(outcome.rejects[0].text.ends_with("\u{fffd},2"));
    }
    assert_eq!(read(b"<t><\xff/><r n='1'/><r n='2'/></t>", "encoding=utf-8").table(), "n BIGINT / 1 / 2");
}

#[test]
fn a_damaged_line_anywhere_misleads_no_guess() {
    let simplified = ["今天北京的天气很好", "我们去公园散步", "晚上一起看电视新闻", "这家商店的价格便宜"];
    let traditional = ["今天台北的天氣很好", "我們去公園散步", "晚上一起看電視新聞", "這家商店的價格便宜"];
    let faults: [fn(&mut Vec<u8>); 3] =
        [|text| text[2] = 0xff, |text| text.truncate(text.len() - 1), |text| text.extend(b"\x81 \x81")];
    for (encoding, texts) in [(UTF_8, simplified), (GBK, simplified), (BIG5, traditional)] {
        for (count, fault) in [3, 4, 20].into_iter().flat_map(|count| faults.map(|fault| (count, fault))) {
            for place in [0, 1, count - 1] {
                let mut expected: Vec<_> = texts.into_iter().cycle().take(count).collect();
                let mut lines: Vec<_> = expected.iter().map(|text| encode(text, encoding)).collect();
                fault(&mut lines[place]);
                expected.remove(place);
                let outcome = read(lines.join(&b'\n'), "");
                assert_eq!(outcome.rows.concat(), expected, "{}", encoding.name());
                assert_eq!(outcome.rejected_lines(), [place as u64 + 1]);
            }
        }
    }
}

#[test]
fn damage_is_found_in_one_long_line_and_far_from_other_text() {
    let object = r#"{"note":"今天北京的天气很好"},"#.repeat(30);
    for encoding in [UTF_8, GBK] {
        let outcome = read([b"[{\"note\":\"\xe6\"},", &encode(&object, encoding)[..], b"{}]"].concat(), "");
        assert_eq!((outcome.rows[0][0].as_str(), outcome.records), ("今天北京的天气很好", 31));

        let late = format!("{}今天北京的天气很好\n我们去公园散步\n", "plain\n".repeat(10_000));
        let outcome = read([b"\xe6\n", &encode(&late, encoding)[..]].concat(), "");
        assert_eq!((outcome.rows[10_001][0].as_str(), outcome.rejected_lines()), ("我们去公园散步", vec![1]));
    }
}
