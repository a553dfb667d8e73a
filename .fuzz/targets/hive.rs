//! If there is a zero byte, what comes before it is the end of the table's DDL.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match bytes.iter().position(|&byte| byte == 0) {
    Some(end) => {
        let ddl = [b"CREATE EXTERNAL TABLE t ", &bytes[..end]].concat();
        dropreduce_fuzz::read_files(&[("_schema", &ddl), ("input", &bytes[end + 1..])], "format=hive");
    }
    None => dropreduce_fuzz::read(bytes, "format=hive"),
});
