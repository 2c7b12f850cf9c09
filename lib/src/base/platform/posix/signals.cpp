#include "base/platform/signals.hpp"

#include <csignal>

#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace morphkit {
namespace {

class HeldSignals {
public:
    HeldSignals() {
        sigset_t held;
        sigemptyset(&held);
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
        pthread_sigmask(SIG_BLOCK, &held, &before_);
#ifdef __linux__
        prctl(PR_GET_PDEATHSIG, &on_parent_death_);
        prctl(PR_SET_PDEATHSIG, 0);
#endif
    }

    ~HeldSignals() {
#ifdef __linux__
        prctl(PR_SET_PDEATHSIG, on_parent_death_);
        if (on_parent_death_ != 0 && getppid() != parent_) std::raise(on_parent_death_);
#endif
        pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;

private:
    sigset_t before_{};
    [[maybe_unused]] int on_parent_death_ = 0;
    [[maybe_unused]] pid_t parent_ = getppid();
};

} // namespace

void without_interruption(const std::function<void()>& steps) {
    const HeldSignals held;
    steps();
}

} // namespace morphkit
