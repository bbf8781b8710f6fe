package sleep

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// These packets are read here, and not by a release's codec, since a client of any release may knock.
const (
	// maxPacketBytes leaves room for the profile that BungeeCord appends to the host's name.
	maxPacketBytes = 1 << 15
	// The first packet of each phase, in both directions, has the id 0.
	firstPacket = 0
	pingPacket  = 1
	// A handshake asks for the status, or else for a login, which may follow a transfer.
	intentStatus   = 1
	intentTransfer = 3
)

var errMalformed = errors.New("this is no Minecraft client")

// readPacket returns the body of the next packet, which must have the id.
func readPacket(from *bufio.Reader, id byte) ([]byte, error) {
	length, err := binary.ReadUvarint(from)
	if err != nil || length == 0 || length > maxPacketBytes {
		return nil, errMalformed
	}
	packet := make([]byte, length)
	if _, err := io.ReadFull(from, packet); err != nil || packet[0] != id {
		return nil, errMalformed
	}
	return packet[1:], nil
}

// cutString splits a string with its length off the start of data.
func cutString(data []byte) (text string, rest []byte, err error) {
	length, size := binary.Uvarint(data)
	if size <= 0 || length > uint64(len(data)-size) {
		return "", nil, errMalformed
	}
	return string(data[size:][:length]), data[size:][length:], nil
}

// readIntent reads the handshake: a protocol, a host, a port of two bytes and the intent.
func readIntent(from *bufio.Reader) (byte, error) {
	body, err := readPacket(from, firstPacket)
	_, size := binary.Uvarint(body)
	if err != nil || size <= 0 {
		return 0, errMalformed
	}
	_, rest, err := cutString(body[size:])
	if err != nil || len(rest) != 3 || rest[2] < intentStatus || rest[2] > intentTransfer {
		return 0, errMalformed
	}
	return rest[2], nil
}

// readHello reads the name, and the UUID that follows it from 1.20.2 on.
func readHello(from *bufio.Reader) (who players.Identity, err error) {
	body, err := readPacket(from, firstPacket)
	if err != nil {
		return who, err
	}
	name, rest, err := cutString(body)
	if err != nil || !logline.IsPlayerName(name) {
		return who, errMalformed
	}
	who.Name = name
	who.UUID, _ = uuid.FromBytes(rest) // With any other length it stays unknown.
	return who, nil
}

func writePacket(to io.Writer, id byte, body []byte) error {
	packet := append(binary.AppendUvarint(nil, uint64(1+len(body))), id)
	_, err := to.Write(append(packet, body...))
	return err
}

// writeJSON sends a status or a refusal to log in: each is one string.
func writeJSON(to io.Writer, document []byte) error {
	return writePacket(to, firstPacket, append(binary.AppendUvarint(nil, uint64(len(document))), document...))
}
