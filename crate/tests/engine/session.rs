//! An analyzer over inline files.

use std::sync::Arc;

use dropreduce::analyzer::{Analyzer, Answer, Request};
use dropreduce::batch::Value;
use dropreduce::error::{Error, Result};
use dropreduce::format::Options;
use dropreduce::input::Memory;
use dropreduce::job::{Job, Settings};
use dropreduce::table::Files;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub struct Session {
    pub analyzer: Analyzer,
    pub settings: Settings,
    /// The bytes of input that the last request read.
    pub bytes_read: u64,
    pool: ThreadPool,
}

impl Session {
    pub fn new(threads: usize, chunk_size: usize) -> Self {
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build().unwrap();
        let mut analyzer = Analyzer::default();
        analyzer.keep_views = true;
        Self { analyzer, settings: Settings { chunk_size, ..Settings::default() }, bytes_read: 0, pool }
    }

    pub fn over(text: &str) -> Self {
        let mut session = Self::new(2, 4096);
        session.add("input", text);
        session
    }

    pub fn add(&mut self, name: &str, text: &str) {
        let source = Arc::new(Memory::file(name, text.to_string()));
        let files = Files::open(vec![source], Options::default(), &Arc::default()).unwrap();
        self.analyzer.set_table(name, files);
    }

    pub fn request(&mut self, request: Request) -> Result<Answer> {
        let job = Arc::new(Job::new(self.settings.clone()));
        let answer = self.pool.install(|| self.analyzer.collect(&request, &job));
        self.bytes_read = job.progress().bytes;
        answer
    }

    /// `parameters` is `key=value`, separated by `;`.
    pub fn recipe(&mut self, name: &str, parameters: &str) -> Result<Answer> {
        let pairs = parameters.split(';').filter_map(|pair| pair.split_once('='));
        let parameters = pairs.map(|(key, value)| (key.into(), value.into())).collect();
        self.request(Request::Recipe { name: name.into(), parameters })
    }

    pub fn run(&mut self, name: &str, parameters: &str) -> Vec<String> {
        lines(&self.recipe(name, parameters).unwrap())
    }

    pub fn sql(&mut self, text: &str) -> Vec<String> {
        lines(&self.request(Request::Sql(text.into())).unwrap())
    }

    pub fn error(&mut self, text: &str) -> Error {
        self.request(Request::Sql(text.into())).expect_err(text)
    }
}

pub fn rows(answer: &Answer) -> Vec<Vec<Value>> {
    let rows = answer.batches.iter().flat_map(|batch| {
        (0..batch.rows).map(|row| batch.columns.iter().map(|column| Value::at(column, row)).collect())
    });
    rows.collect()
}

pub fn lines(answer: &Answer) -> Vec<String> {
    rows(answer).iter().map(|row| line(row)).collect()
}

pub fn line(row: &[Value]) -> String {
    let cell = |value: &Value| match value {
        Value::Null => "-".into(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Bigint(number) => number.to_string(),
        Value::Double(number) => number.to_string(),
        Value::Date(days) => clock(i64::from(*days) * 86_400, "%F"),
        Value::Timestamp(micros) => clock(micros / 1_000_000, "%F %R"),
        Value::String(text) => text.clone(),
        Value::Array(elements) => format!("[{}]", line(elements)),
    };
    row.iter().map(cell).collect::<Vec<_>>().join(" ")
}

pub fn clock(seconds: i64, layout: &str) -> String {
    jiff::Timestamp::from_second(seconds).unwrap().strftime(layout).to_string()
}
