//! The first line is a `log_format`, as far as its first space, and the rest is the log.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (format, log) = text.split_once('\n').unwrap_or((text, ""));
    dropreduce_fuzz::read(log.as_bytes(), &format!("log_format={format}"));
});
