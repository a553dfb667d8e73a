//! The loops for kernels that read or make text. A part of a text is a view into its source, not a copy.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::make_view;
use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, StringViewArray};
use arrow_buffer::{Buffer, NullBuffer};

use super::call::{Operand, Rows};
use super::rows::{Cell, MAX_ELEMENTS, Miss, list};
use super::spans::{Spans, take_lowest};
use crate::batch::{INLINE, TextBuilder, view, view_of};
use crate::error::Result;

/// The most bytes that one computed text may hold.
pub const MAX_TEXT: usize = 64 << 20;

/// The most bytes of text that may be computed from one batch.
const MAX_BATCH_TEXT: usize = 512 << 20;

/// An operand's texts by row.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    pub array: &'a StringViewArray,
    /// Zero for a constant.
    mask: usize,
}

impl<'a> Texts<'a> {
    pub fn of(operand: &'a Operand) -> Self {
        Self { array: operand.array.as_string_view(), mask: if operand.constant { 0 } else { usize::MAX } }
    }

    #[inline]
    pub fn at(&self, row: usize) -> &'a str {
        self.array.value(row & self.mask)
    }

    #[inline]
    pub fn view(&self, row: usize) -> u128 {
        self.array.views()[row & self.mask]
    }

    #[inline]
    pub fn located(&self, row: usize) -> Located<'a> {
        let (text, view) = (self.at(row), self.view(row));
        let buffer = (view >> 64) as u32;
        // A short text lies in its own view, and so will any part of it.
        let source = match text.len() {
            ..=INLINE => self.array.views().inner().as_slice(),
            _ => self.array.data_buffers()[buffer as usize].as_slice(),
        };
        Located { text, source, buffer, start: text.as_ptr().addr() - source.as_ptr().addr() }
    }

    /// The texts with A to Z in lower case, and whether they are all ASCII: one pass over their bytes, not one
    /// for each.
    pub fn ascii_lowercase(&self) -> (ArrayRef, bool) {
        let (views, buffers, nulls) = self.array.gc().into_parts();
        let (mut views, mut is_ascii) = (views.to_vec(), buffers.iter().all(|buffer| buffer.is_ascii()));
        for view in bytemuck::cast_slice_mut::<_, [u8; 16]>(&mut views) {
            // After its length, a view holds a short text whole, or a long one's first four bytes.
            let end = if u128::from_le_bytes(*view) as u32 as usize <= INLINE { 16 } else { 8 };
            is_ascii &= view[4..end].is_ascii();
            view[4..end].make_ascii_lowercase();
        }
        let lowered = buffers.iter().map(|buffer| Buffer::from_vec(buffer.to_ascii_lowercase())).collect();
        // SAFETY: every text keeps its place and its length, and only ASCII letters have changed.
        (Arc::new(unsafe { StringViewArray::new_unchecked(views.into(), lowered, nulls) }), is_ascii)
    }

    /// `more` becomes the buffer after this array's own.
    fn with_views(&self, views: Vec<u128>, more: Vec<u8>, nulls: Option<NullBuffer>) -> ArrayRef {
        let more = (!more.is_empty()).then(|| Buffer::from_vec(more));
        let buffers = match more {
            Some(more) => self.array.data_buffers().iter().cloned().chain([more]).collect(),
            None => self.array.data_buffers().clone(),
        };
        // SAFETY: each view is empty, or made from a `str` within this array or within `more`.
        Arc::new(unsafe { StringViewArray::new_unchecked(views.into(), buffers, nulls) })
    }
}

/// A text and its place in a buffer.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub text: &'a str,
    source: &'a [u8],
    buffer: u32,
    start: usize,
}

impl<'a> Located<'a> {
    /// The text and whatever follows it in memory, for loads that are wider than it.
    #[inline]
    pub fn padded(&self) -> &'a [u8] {
        &self.source[self.start..]
    }

    #[inline]
    pub fn part(&self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, text: &self.text[range], ..*self }
    }

    /// `part` is empty or lies within the text.
    #[inline(always)]
    fn view(&self, part: &str) -> u128 {
        let start = part.as_ptr().addr().wrapping_sub(self.source.as_ptr().addr());
        if part.is_empty() { 0 } else { view(self.source, self.buffer, start..start + part.len()) }
    }
}

/// Takes the parts of one text, as the elements of an array.
pub struct Parts<'a> {
    pub whole: Located<'a>,
    views: &'a mut Vec<u128>,
    /// The bytes of parts that were rewritten, and the number of the buffer that they will be.
    rewritten: (&'a mut Vec<u8>, u32),
}

impl Parts<'_> {
    #[inline(always)]
    pub fn push(&mut self, range: Range<usize>) {
        self.views.push(self.whole.view(&self.whole.text[range]));
    }

    /// # Safety
    /// Each span must lie within the text, and start and end between characters.
    #[inline(always)]
    pub unsafe fn extend(&mut self, spans: Spans) {
        let (Spans { starts: (base, mut starts), ends: (end_base, mut ends) }, whole) = (spans, self.whole);
        let Some(window) = whole.padded()[base..].first_chunk::<{ 64 + INLINE }>() else {
            return self.extend_near_end(Spans::new((base, starts), (end_base, ends)));
        };
        self.views.extend((0..ends.count_ones()).map(move |_| {
            let (start, end) = (take_lowest(&mut starts), end_base + take_lowest(&mut ends));
            debug_assert!(whole.text.get(base + start..end).is_some());
            let bytes = window[start..].first_chunk().unwrap_or(&[0; INLINE]);
            view_of(bytes, end - base - start, whole.buffer, whole.start + base + start)
        }));
    }

    #[inline(never)]
    fn extend_near_end(&mut self, spans: Spans) {
        spans.for_each(|span| self.push(span));
    }

    pub fn push_rewritten(&mut self, part: &str) {
        let (bytes, buffer) = &mut self.rewritten;
        self.views.push(make_view(part.as_bytes(), *buffer, bytes.len() as u32));
        bytes.extend_from_slice(part.as_bytes());
    }
}

impl<'a> Rows<'a> {
    pub fn texts(&self, index: usize) -> Texts<'a> {
        Texts::of(&self.operands[index])
    }

    /// A part of each text of one operand.
    pub fn part(
        &self,
        index: usize,
        mut cut: impl FnMut(usize, &'a str) -> Cell<&'a str>,
    ) -> Result<ArrayRef> {
        let (texts, mut views) = (self.texts(index), vec![0; self.count]);
        let nulls = self.visit(self.nulls(), &mut |row| {
            let whole = texts.located(row);
            cut(row, whole.text).map(|part| views[row] = whole.view(part))
        })?;
        Ok(texts.with_views(views, Vec::new(), nulls))
    }

    /// An array of parts of each text of the first operand.
    pub fn parts(&self, mut cut: impl FnMut(usize, &mut Parts) -> Cell<()>) -> Result<ArrayRef> {
        let texts = self.texts(0);
        // Room for words of ordinary length: growing would copy them all.
        let mut views = Vec::with_capacity((texts.array.total_buffer_bytes_used() / 5).min(1 << 22));
        let (mut bytes, buffer) = (Vec::new(), texts.array.data_buffers().len() as u32);
        let (offsets, nulls) = self.offsets(&mut |row| {
            cut(
                row,
                &mut Parts { whole: texts.located(row), views: &mut views, rewritten: (&mut bytes, buffer) },
            )?;
            Ok(views.len())
        })?;
        Ok(list(offsets, texts.with_views(views, bytes, None), nulls))
    }

    /// The offsets and NULLs of an array result. `append` adds a row's elements and returns the total so far.
    pub fn offsets(
        &self,
        append: &mut dyn FnMut(usize) -> Cell<usize>,
    ) -> Result<(Vec<i32>, Option<NullBuffer>)> {
        let mut offsets = vec![0; self.count + 1];
        let nulls = self.visit(self.nulls(), &mut |row| {
            let end = Some(append(row)?).filter(|&end| end <= MAX_ELEMENTS).ok_or(Miss::TooLarge)?;
            offsets[row + 1] = end as i32;
            Ok(())
        })?;
        if nulls.is_some() {
            (1..offsets.len()).for_each(|row| offsets[row] = offsets[row].max(offsets[row - 1]));
        }
        Ok((offsets, nulls))
    }

    /// Computed text. It is NULL where any operand is.
    pub fn written(&self, mut write: impl FnMut(usize, &mut String) -> Cell<()>) -> Result<ArrayRef> {
        self.written_but(self.nulls(), &mut write)
    }

    pub fn written_but(
        &self,
        skipped: Option<NullBuffer>,
        write: &mut dyn FnMut(usize, &mut String) -> Cell<()>,
    ) -> Result<ArrayRef> {
        let (mut builder, mut text) = (TextBuilder::new(self.count), String::new());
        let (mut built, mut bytes) = (0, 0);
        self.visit(skipped, &mut |row| {
            text.clear();
            write(row, &mut text)?;
            bytes += text.len();
            if bytes > MAX_BATCH_TEXT {
                return Err(Miss::TooLarge);
            }
            (built..row).for_each(|_| builder.push_null());
            builder.push(&text);
            built = row + 1;
            Ok(())
        })?;
        (built..self.count).for_each(|_| builder.push_null());
        Ok(builder.finish())
    }
}

/// Appends to a computed text, unless that makes it too long.
#[inline]
pub fn append(text: &mut String, more: &str) -> Cell<()> {
    if text.len() + more.len() > MAX_TEXT {
        return Err(Miss::TooLarge);
    }
    text.push_str(more);
    Ok(())
}
