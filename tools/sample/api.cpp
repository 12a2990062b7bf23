#include "tools/sample/api.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "text/names.hpp"
#include "text/unicode.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/scalars.hpp"
#include "tools/sample/blows.hpp"
#include "tools/sample/doubts.hpp"
#include "tools/sample/model_folder.hpp"
#include "tools/sample/motion.hpp"
#include "tools/sample/root_bone.hpp"

namespace dandori::tools::sample {
namespace {

namespace fs = std::filesystem;

constexpr double kFarMetres = 0.5;

// A rig may have each of its clips in a model of its own, so what one model lacks is known to be missing only after
// all.
struct RigDraft {
  Rig rig;
  std::map<std::string, std::string> models;                          // by the rig's clip
  std::map<std::string, std::pair<data::Node, std::string>> lacking;  // the same, to its `from` and some advice
  std::optional<std::pair<data::Node, std::string>> lacking_run;
  std::vector<ModelSpace> spaces;
  MissingBones missing_bones;
};

// In a state file, `_` stands for all other names.
bool suits_domain(const std::string& name) { return compiler::is_name(name) && name != "_"; }

// One model, with its clip file.
class ModelSampler {
 public:
  ModelSampler(const Model& model, const ClipFile& file, std::size_t root, RigDraft& draft, Monitor& monitor)
      : model_(model), file_(file), motion_(model, root, file.to_clip_space), draft_(draft), monitor_(monitor) {
    for (const Animation& animation : model.animations) animations_.emplace(animation.name, &animation);
  }

  std::vector<ModelClip> scene_clips() {
    std::vector<ModelClip> clips;
    clips.reserve(model_.animations.size());
    for (const Animation& animation : model_.animations) {
      const double distance = clips.emplace_back(motion_.in_scene(animation)).displacement.ground_length();
      // A root that is set down elsewhere in an instant says nothing of the unit.
      size_.note_speed(animation, distance / std::max(animation.length - animation.start, 0.5));
    }
    return clips;
  }

  void add_mapped_clips() {
    ErrorList errors;
    for (const ClipMapping& mapping : *file_.clips) {
      errors.attempt([&] {
        if (const Animation* animation = find_animation(mapping.from)) {
          add(*animation, &mapping);
        } else {
          draft_.lacking.try_emplace(mapping.name.text(), mapping.from, advice(mapping.from));
        }
      });
    }
    errors.throw_if_any();
  }

  void add_own_clips(bool is_for_domain) {
    std::vector<std::string_view> unfit;
    for (const Animation& animation : model_.animations) {
      used_.push_back(&animation);
      if (is_for_domain && !suits_domain(animation.name)) {
        // The run clip has its use without a name.
        if (!file_.run || file_.run->text() != animation.name) unfit.push_back(animation.name);
      } else if (is_for_domain || (!animation.events.empty() && !draft_.models.contains(animation.name))) {
        add(animation, nullptr);
      }
    }
    if (unfit.empty()) return;
    const std::string others = unfit.size() > 1 ? fmt::format(" and {} more like it", unfit.size() - 1) : "";
    monitor_.on_diagnostic(
        warning_in(model_.file, fmt::format("left out the clip {}{}, since a domain cannot have such a name; give "
                                            "it one under 'clips' in a clip file",
                                            quoted(unfit.front()), others)));
  }

  void add_run_speed(const data::Node& run) {
    const data::Node* name = &run;
    if (file_.clips) {
      for (const ClipMapping& mapping : *file_.clips) name = mapping.name.text() == run.text() ? &mapping.from : name;
    }
    const Animation* animation = find_animation(*name);
    double speed = 0;
    if (animation != nullptr) {
      const RigClip clip = motion_.in_clip_space(*animation, {});
      const double seconds = animation->length - animation->start;
      speed = clip.travel > 0 && seconds > 0 ? rounded(clip.travel / seconds) : 0;
      if (speed == 0)
        run.fail(
            fmt::format("the clip {} stays in place, so it has no speed; give metres a second", quoted(run.text())));
      doubt_run(run, clip, monitor_);
      size_.note_speed(*animation, speed);
    } else if (run.text().find_first_not_of("0123456789+-.,eE") == std::string::npos) {
      speed = rounded(read_within(run, 0.001, kMetres, "metres a second"));
    } else {
      draft_.lacking_run.emplace(*name, advice(*name));
      return;
    }
    if (draft_.rig.run_speed.value_or(speed) != speed) {
      run.fail(fmt::format("another model has given the rig {} the speed {}", tools::quoted(draft_.rig.name),
                           *draft_.rig.run_speed));
    }
    draft_.rig.run_speed = speed;
  }

  void doubt_model() {
    doubt_late_keys(model_, used_, monitor_);
    if (!file_.space_keys.contains("scale")) size_.report(model_, monitor_);
  }

 private:
  const Animation* find_animation(const data::Node& name) const {
    const auto [first, end] = animations_.equal_range(name.text());
    if (first == end) return nullptr;
    if (std::next(first) != end)
      name.fail(fmt::format("{} has several clips called {}; rename one", quoted(model_.file), quoted(name.text())));
    return first->second;
  }

  // Only the first few get it, since each looks at every clip.
  std::string advice(const data::Node& name) const {
    return draft_.lacking.size() < 20 ? suggestion(name.text(), names_of(model_.animations)) : "";
  }

  // Without a mapping, under its own name.
  void add(const Animation& animation, const ClipMapping* mapping) {
    const std::string& name = mapping != nullptr ? mapping->name.text() : animation.name;
    const std::optional<HitEvent> hit =
        mapping != nullptr && mapping->has_events ? mapping->hit : hit_in_extras(model_, animation, monitor_);
    if (const auto [earlier, is_new] = draft_.models.emplace(name, model_.file); !is_new) {
      model_.fail(fmt::format("the rig {} already has a clip {}, from {}", tools::quoted(draft_.rig.name), quoted(name),
                              tools::quoted(earlier->second)));
    }
    std::optional<Extent> extent;
    RigClip& clip = draft_.rig.clips.emplace_back(motion_.in_clip_space(animation, hit, &extent));
    clip.name = name;
    if (mapping != nullptr) {
      clip.warp = mapping->warp;
      used_.push_back(&animation);
    }
    if (!hit || !hit->bone) return draft_.missing_bones.note({model_, motion_, animation, clip, hit, mapping});
    size_.note_distance(animation, clip.hit_offset.length());
    if (extent && doubt_moment(*hit->bone, animation, clip, *extent, monitor_)) return;
    if (mapping == nullptr || !mapping->has_turn) doubt_bearing(*hit->bone, clip, monitor_);
  }

  const Model& model_;
  const ClipFile& file_;
  MotionSampler motion_;
  RigDraft& draft_;
  Monitor& monitor_;
  std::multimap<std::string_view, const Animation*> animations_;
  std::vector<const Animation*> used_;
  SizeDoubt size_;
};

class Sampler {
 public:
  Sampler(const Request& request, Monitor& monitor) : request_(request), monitor_(monitor) {}

  Samples run() && {
    ErrorList errors;
    for (const std::string& path : request_.models) errors.attempt([&] { add_model(path); });
    errors.throw_if_any();
    for (RigDraft& draft : drafts_) finish(draft);
    return std::move(samples_);
  }

 private:
  void warn(const std::string& file, std::string message) {
    monitor_.on_diagnostic(warning_in(file, std::move(message)));
  }

  void add_model(const std::string& path) {
    const Model model = read_model(path);
    samples_.files_read.insert(samples_.files_read.end(), model.files_read.begin(), model.files_read.end());
    if (model.bones.empty()) model.fail("the model has no nodes");
    if (model.animations.empty()) warn(path, "the model has no clips; was it exported with its animations?");
    const ClipFile file = clip_file_of(path);
    const std::optional<data::Node> named = request_.root ? data::Node::of(*request_.root) : file.root;
    const std::size_t root = named ? find_bone(model, *named) : guess_root(model);

    RigDraft& draft = draft_of(rig_name(model, file));
    draft.spaces.push_back({path, file.to_clip_space, file.space_keys});
    ModelSampler sampler(model, file, root, draft, monitor_);
    samples_.models.push_back({path, model.bones[root].name, sampler.scene_clips()});
    if (!named) doubt_root(model, root, samples_.models.back().clips);
    if (file.clips) {
      sampler.add_mapped_clips();
    } else {
      sampler.add_own_clips(request_.is_for_domain);
    }
    if (file.run) sampler.add_run_speed(*file.run);
    sampler.doubt_model();
  }

  // Many rigs have a root bone that their clips do not use.
  void doubt_root(const Model& model, std::size_t root, const std::vector<ModelClip>& clips) {
    if (std::ranges::any_of(clips, [](const ModelClip& clip) { return rounded(clip.displacement) != Vector(); }))
      return;
    const std::optional<std::size_t> mover = first_moving_bone(model, root);
    if (!mover) return;
    MotionSampler motion(model, *mover, {});
    for (const Animation& animation : model.animations) {
      if (motion.in_scene(animation).displacement.ground_length() < kFarMetres) continue;
      return warn(
          model.file,
          fmt::format("the root {} stays in place in every clip, but {} travels in {}; say which is the root, "
                      "with --root or the clip file's 'root'",
                      quoted(model.bones[root].name), quoted(model.bones[*mover].name), quoted(animation.name)));
    }
  }

  ClipFile clip_file_of(const std::string& model) {
    const auto read = [&](const fs::path& path) {
      return read_clip_file(samples_.files_read.emplace_back(path).string());
    };
    if (request_.clip_file) return read(*request_.clip_file);
    const auto exists = [](const fs::path& path) {
      std::error_code ignored;
      return fs::exists(fs::symlink_status(path, ignored));
    };
    const fs::path beside = fs::path(model).replace_extension(".clips.yaml");
    if (exists(beside)) return read(file_beside(model, beside.filename(), "the clip file"));
    for (const fs::path& slip : {fs::path(model).replace_extension(".clips.yml"),
                                 fs::path(model).replace_extension(".clip.yaml"), fs::path(model + ".clips.yaml")}) {
      if (exists(slip))
        warn(slip.string(),
             fmt::format("this is not read; the model's clip file is {}", quoted(beside.filename().string())));
    }
    return {};
  }

  std::string rig_name(const Model& model, const ClipFile& file) const {
    if (request_.rig) return data::read_name(data::Node::of(*request_.rig));
    if (file.rig) return file.rig->text();
    std::string stem = compiler::normalise(compiler::path_text(fs::path(model.file).stem()));
    if (request_.is_for_domain && !suits_domain(stem))
      model.fail(
          fmt::format("{} cannot be a rig's name; give one with --rig or the clip file's 'rig'", tools::quoted(stem)));
    return stem;
  }

  RigDraft& draft_of(const std::string& name) {
    const auto found = std::ranges::find_if(drafts_, [&](const RigDraft& draft) { return draft.rig.name == name; });
    return found != drafts_.end() ? *found : drafts_.emplace_back(RigDraft{{name}});
  }

  void finish(RigDraft& draft) {
    if (draft.lacking_run && !draft.rig.run_speed) {
      const auto& [run, advice] = *draft.lacking_run;
      run.fail(fmt::format("{} is neither a number nor a clip of the model{}", quoted(run.text()), advice));
    }
    for (const auto& [name, lack] : draft.lacking) {
      if (draft.models.contains(name)) continue;
      warn_at(lack.first,
              fmt::format("the model has no clip {}, so the rig {} lacks {}{}", quoted(lack.first.text()),
                          tools::quoted(draft.rig.name), name, lack.second),
              monitor_);
    }
    doubt_spaces(draft.spaces, monitor_);
    draft.missing_bones.report(draft.rig, request_.is_for_domain, monitor_);
    samples_.rigs.push_back(std::move(draft.rig));
  }

  const Request& request_;
  Monitor& monitor_;
  Samples samples_;
  std::vector<RigDraft> drafts_;
};

}  // namespace

Expected<Samples> sample_models(const Request& request, Monitor& monitor) {
  return guarded([&] { return Sampler(request, monitor).run(); });
}

}  // namespace dandori::tools::sample
