#include "model/mmu/golden/mshr_file.hpp"

namespace weft::mmu::golden {

unsigned MshrFile::open(const Question& question) {
  const unsigned index = in_use_.lowest_absent();
  mshrs_[index].block = Block(question.page, question.span);
  mshrs_[index].question = question;
  in_use_.add(index);
  waiting_.add(index);
  due_to_ask_.add(index);
  return index;
}

void MshrFile::park(unsigned index, const Request& request) {
  mshrs_[index].parked.push_back(request);
  --free_places_;
}

void MshrFile::fill(const Translation& translation) {
  bool kept = false;
  in_use_.for_each([&](unsigned index) {
    if (!mshrs_[index].block.overlaps(translation.block)) {
      return;
    }
    closed_.add(index);
    if (!waiting_.has(index)) {
      return;
    }
    if (kept) {
      due_to_ask_.add(index);
      return;
    }
    kept = true;
    mshrs_[index].translation = translation;
    filled_.add(index);
    waiting_.remove(index);
    due_to_ask_.remove(index);
  });
}

void MshrFile::retry() {
  Question& question = mshrs_[draining_].question;
  question.page = oldest_page();
  question.span = PageSize::k4KiB;
  waiting_.add(draining_);
  due_to_ask_.add(draining_);
}

bool MshrFile::release_oldest() {
  ++free_places_;
  Mshr& mshr = mshrs_[draining_];
  if (++mshr.answered < mshr.parked.size()) {
    return false;
  }
  mshr.parked.clear();
  mshr.answered = 0;
  in_use_.remove(draining_);
  closed_.remove(draining_);
  marked_.remove(draining_);
  return true;
}

}  // namespace weft::mmu::golden
