package vulkan

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/tricc/tricc/cmd/internal/device/native"
)

// validation keeps what a validation layer objects to, if the user has turned one on. Left alone,
// the layer would write among what the kernel prints, and the launch would pass for right.
type validation struct {
	mutex sync.Mutex
	first error
}

func (v *validation) listen(vk *api, instance handle) error {
	const name = "vkCreateDebugUtilsMessengerEXT"
	var createMessenger messengerCreator
	native.BindAddress(&createMessenger, vk.GetInstanceProcAddr(instance, name))
	return createMessenger(instance, &debugUtilsMessengerCreateInfoEXT{
		header:          header{sType: structureTypeDebugUtilsMessengerCreateInfoEXT},
		messageSeverity: debugUtilsMessageSeverityWarningBitEXT | debugUtilsMessageSeverityErrorBitEXT,
		messageType:     debugUtilsMessageTypeValidationBitEXT, pfnUserCallback: native.Callback(v.hear),
	}, 0, new(handle)).of(name)
}

func (v *validation) hear(_, _ uint32, data *debugUtilsMessengerCallbackDataEXT, _ uintptr) uintptr {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.first == nil {
		v.first = errors.New("the validation layer objects: " + native.TextAt(data.pMessage))
		fmt.Fprintln(os.Stderr, v.first) // for the report of a crash, as the call goes on to the driver
	}
	return 0
}

// take returns the first objection since the last call.
func (v *validation) take() (first error) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	first, v.first = v.first, nil
	return first
}
