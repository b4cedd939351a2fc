//! A map in words.

use mr_analysis::regions::{Outcome, Part};

use super::RegionMap;
use crate::text::{self, interval, percent};

/// With fewer violations than this, the shape is a guess.
const ENOUGH_FOR_A_SHAPE: usize = 20;

impl RegionMap<'_> {
    /// The rate and the region, on one line.
    pub fn summary(&self) -> String {
        let place = match (self.shape(), self.no_map()) {
            (Some(shape), _) if self.survey.is_some() => {
                format!("; {shape}: {}", self.source_region().join("; "))
            }
            (_, Some(reason)) if self.is_violated() => format!("; there is no map, as {reason}"),
            _ => String::new(),
        };
        let special =
            self.special_values().first().map(|inputs| format!("; violated at special values: {inputs}"));
        format!("{}{place}{}", self.rate(), special.unwrap_or_default())
    }

    /// What there is to say, as labels with their lines.
    pub(super) fn findings(&self) -> Vec<(&'static str, Vec<String>)> {
        let only_special = self.shape().map(|shape| format!("{shape}, at special values only"));
        let mut special = self.special_values();
        if self.special_count() > special.len() {
            special.push(format!("and {} more", self.special_count() - special.len()));
        }
        let smallest = self.special.as_ref().ok().and_then(|it| it.smallest.as_deref()).map(text::inputs);
        let causes = self.sampling.skipped.iter().map(|(cause, &count)| {
            format!("{} of the draws: {cause}", percent(count as f64 / self.sampling.samples.len() as f64))
        });
        let findings = vec![
            ("rate", vec![self.rate()]),
            ("shape", self.shapes().or(only_special).into_iter().collect()),
            ("source", self.source_region()),
            ("follow-up", self.follow_up_region()),
            ("example", smallest.filter(|it| !special.contains(it)).into_iter().collect()),
            ("special", special),
            ("skipped", causes.collect()),
            ("no map", self.no_map().filter(|_| self.is_violated()).into_iter().collect()),
            ("note", self.notes()),
        ];
        findings.into_iter().filter(|(_, lines)| !lines.is_empty()).collect()
    }

    fn shapes(&self) -> Option<String> {
        let source = self.survey.as_ref()?.shape;
        let shapes = match self.follow_up_shape() {
            Some(follow_up) => format!("{source} (source), {follow_up} (follow-up)"),
            None => source.to_string(),
        };
        Some(match self.count(Outcome::Violated) {
            count @ ..ENOUGH_FOR_A_SHAPE => {
                format!("{shapes}, judged by only {}; raise --samples", text::count(count, "violation"))
            }
            _ => shapes,
        })
    }

    pub(super) fn rate(&self) -> String {
        let (rate, violated) = (self.sampling.samples.rate(), self.count(Outcome::Violated));
        match (violated, violated + self.count(Outcome::Held)) {
            (_, 0) => {
                format!("unknown: none of {} uniform draws could be checked", self.sampling.samples.len())
            }
            (0, checked) => {
                format!("0 of {checked} uniform groups violated (95% interval: up to {})", percent(rate.high))
            }
            (_, checked) => format!(
                "{} violated, {violated} of {checked} groups (95% interval: {})",
                percent(rate.value),
                interval(rate, percent)
            ),
        }
    }

    pub(super) fn source_region(&self) -> Vec<String> {
        let Some(survey) = &self.survey else { return Vec::new() };
        let describe = |part: &Part| match part.area.text(&self.layout.axes) {
            text if part.is_exact() => text,
            _ if part.area.is_everything() => "spread across the domain".to_owned(),
            text => format!("within {text}, where {} is violated", percent(part.fill)),
        };
        let rest = format!("{} of the violations lie elsewhere", percent(survey.elsewhere));
        survey.parts.iter().map(describe).chain((survey.elsewhere >= 0.01).then_some(rest)).collect()
    }

    pub(super) fn follow_up_region(&self) -> Vec<String> {
        let Some(follow_ups) = &self.follow_ups else { return Vec::new() };
        let text = |area: &mr_analysis::regions::Area| match area.text(follow_ups.samples.axes()) {
            _ if area.is_everything() => "spread across the follow-ups".to_owned(),
            text => format!("within {text}"),
        };
        follow_ups.areas.iter().map(text).collect()
    }

    fn special_values(&self) -> Vec<String> {
        self.special.iter().flat_map(|special| &special.shown).map(|inputs| text::inputs(inputs)).collect()
    }

    fn left_out(&self) -> String {
        let reasons = self.layout.left_out.iter().map(|(name, reason)| format!("`{name}` {reason}"));
        reasons.collect::<Vec<_>>().join(", and ")
    }

    pub(super) fn no_map(&self) -> Option<String> {
        let reason =
            if self.layout.left_out.is_empty() { "no input varies".to_owned() } else { self.left_out() };
        self.layout.axes.is_empty().then_some(reason)
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.sampling.panicked > 0 {
            notes.push(format!("{} of the violations ended in a panic", self.sampling.panicked));
        }
        if self.is_violated() && !self.layout.axes.is_empty() && !self.layout.left_out.is_empty() {
            notes.push(format!("drawn freely, and not on the map: {}", self.left_out()));
        }
        if self.is_violated() && !self.layout.windowed.is_empty() {
            let windows = self.layout.windowed.iter().map(|&index| {
                let axis = &self.layout.axes[index];
                format!("{} in {}..={}", axis.name, axis.text(axis.low), axis.text(axis.high))
            });
            let windows = windows.collect::<Vec<_>>().join(", ");
            notes.push(format!("with no `domain` to bound it, sampling kept to {windows}"));
        }
        if self.sampling.is_cut_short {
            let draws = self.sampling.samples.len();
            notes.push(format!("time allowed only {draws} draws; --samples always runs in full"));
        }
        if let Err(error) = &self.special {
            notes.push(format!("the run on special values failed: {error}"));
        }
        notes
    }
}
