//! The animation that plays, and where in it the scene stands.

use eframe::egui;
use manylight_assets::Stage;

/// A frame slower than this many seconds slows the animation, so that a stall skips nothing.
const LONGEST_STEP: f32 = 0.25;

#[derive(Default)]
pub(crate) struct Playback {
    /// With `None`, only orbits and flicker move.
    pub animation: Option<String>,
    /// In seconds.
    pub time: f32,
    pub playing: bool,
}

impl Playback {
    pub fn opening(stage: &Stage) -> Self {
        let mut playback = Self::default();
        if stage.rig().editor.play {
            playback.toggle(stage);
        }
        playback
    }

    pub fn has_motion(stage: &Stage) -> bool {
        stage.animations().next().is_some() || Self::default().duration(stage) > 0.0
    }

    /// In seconds.
    pub fn duration(&self, stage: &Stage) -> f32 {
        stage.duration(self.animation.as_deref()).unwrap_or(0.0)
    }

    /// Plays or pauses. With nothing chosen to play, it takes the first animation.
    pub fn toggle(&mut self, stage: &Stage) {
        self.playing = !self.playing;
        if self.playing && self.duration(stage) == 0.0 {
            self.animation = stage.animations().next().map(|clip| clip.name.clone());
        }
    }

    pub fn advance(&mut self, context: &egui::Context, stage: &mut Stage) {
        let duration = self.duration(stage);
        self.playing &= duration > 0.0;
        if self.playing {
            let step = context.input(|input| input.stable_dt).min(LONGEST_STEP);
            self.time = (self.time + step) % duration;
            context.request_repaint();
        }
        if stage.pose(self.animation.as_deref(), self.time).is_err() {
            // A reload took the animation away.
            *self = Self::default();
            context.request_repaint();
        }
    }
}
