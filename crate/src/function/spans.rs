use std::ops::Range;

/// Ranges of a text, in order, as bits: the words of a line come a few dozen at a time.
#[derive(Clone)]
pub struct Spans {
    /// A place, and a bit for each start, counted from there. Those without an end are ignored.
    pub starts: (usize, u64),
    pub ends: (usize, u64),
}

impl Spans {
    #[inline(always)]
    pub fn new(starts: (usize, u64), ends: (usize, u64)) -> Self {
        Self { starts, ends }
    }

    /// What lies between one range and the next, and the range from the start of the first to the end of the
    /// last, unless there are none.
    #[inline(always)]
    pub fn gaps(&self) -> Option<(Self, Range<usize>)> {
        let last = self.ends.1.checked_ilog2()?;
        let (first, end) =
            (self.starts.0 + self.starts.1.trailing_zeros() as usize, self.ends.0 + last as usize);
        let later = self.starts.1 & (self.starts.1 - 1);
        // A start after the last end is that of a range which is yet to be reported.
        let within = 1_u64.unbounded_shl((end - self.starts.0) as u32).wrapping_sub(1);
        Some((Self::new(self.ends, (self.starts.0, later & within)), first..end))
    }
}

impl From<Range<usize>> for Spans {
    fn from(range: Range<usize>) -> Self {
        Self::new((range.start, 1), (range.end, 1))
    }
}

impl Iterator for Spans {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        (self.ends.1 != 0).then(|| {
            self.starts.0 + take_lowest(&mut self.starts.1)..self.ends.0 + take_lowest(&mut self.ends.1)
        })
    }
}

/// The place of the lowest bit, which is then cleared.
#[inline(always)]
pub fn take_lowest(bits: &mut u64) -> usize {
    let place = bits.trailing_zeros() as usize % 64;
    *bits &= bits.wrapping_sub(1);
    place
}
