#include "tools/simulate/deadline.hpp"

namespace dandori::tools::simulate {
namespace {

constexpr std::uint32_t kQuestionsForOneLook = 16;
// Long enough for an ordinary tick to end, and to see where the work of any other goes.
constexpr std::chrono::milliseconds kGrace(50);

}  // namespace

std::optional<RunRecord::End> Deadline::look() {
  if (reason_) return reason_;
  noticed_ = Clock::now();
  if (monitor_.is_cancelled()) {
    reason_ = RunRecord::End::Interrupt;
  } else if (std::chrono::duration<double>(noticed_ - start_).count() >= seconds_) {
    reason_ = RunRecord::End::Time;
  }
  return reason_;
}

// The runtime lets no exception through, so one from the Monitor waits.
bool Deadline::must_cut_short() noexcept {
  if (has_cut_short_ || ++questions_ % kQuestionsForOneLook != 0) return has_cut_short_;
  try {
    has_cut_short_ = look() && Clock::now() - noticed_ >= kGrace;
  } catch (...) {
    error_ = std::current_exception();
    has_cut_short_ = true;
  }
  return has_cut_short_;
}

void Deadline::throw_if_cut_short() const {
  if (error_) std::rethrow_exception(error_);
  if (has_cut_short_) throw CutShort();
}

// Other work cancels as much of the leader's, so a formula that has most of it all is in the lead at the end.
void Deadline::spend(const data::Node& formula, std::uint64_t work) {
  if (reason_ && !has_cut_short_) {
    if (late_work_ && late_work_->formula.file() == formula.file() &&
        late_work_->formula.offset() == formula.offset()) {
      late_work_->work += work;
    } else if (late_work_ && late_work_->work >= work) {
      late_work_->work -= work;
    } else {
      late_work_ = {formula, work};
    }
  }
  if (must_cut_short()) throw_if_cut_short();
}

}  // namespace dandori::tools::simulate
