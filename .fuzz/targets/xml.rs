#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| dropreduce_fuzz::read(bytes, "format=xml"));
