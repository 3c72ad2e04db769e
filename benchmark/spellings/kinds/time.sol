// Points in time, durations and block numbers taken for each other.

//// timestamp-for-duration
contract Stream {
    @holds(asset)

    function open(uint256 amount, uint256 duration) external {
        @pull(asset, amount);
        $rate = @div(amount, duration);
        $last = block.timestamp;
        $end = @add(block.timestamp, duration);
    }

    function claim() external {
        require(block.timestamp <= $end, "ended");
        uint256 elapsed = @slip(@sub(block.timestamp, $last), block.timestamp);
        $last = block.timestamp;
        @pay(asset, @mul($rate, elapsed));
    }
}

//// duration-for-deadline
contract Lock {
    @holds(asset)

    function lock(uint256 amount) external {
        @pull(asset, amount);
        $locked[msg.sender] += amount;
        $until[msg.sender] = @slip(@add(block.timestamp, 7 days), 7 days);
    }

    function release() external { // use
        require(block.timestamp >= $until[msg.sender], "locked");
        @pay(asset, $locked[msg.sender]);
        $locked[msg.sender] = 0;
    }
}

//// blocks-for-seconds
contract Stream {
    @holds(asset)

    function open(uint256 amount) external {
        @pull(asset, amount);
        $rate = @div(amount, 30 days);
        $last = block.timestamp;
    }

    function claim() external {
        uint256 elapsed = @sub(@slip(block.timestamp, block.number), $last);
        $last = block.timestamp;
        @pay(asset, @mul($rate, elapsed));
    }
}

//// yearly-rate-per-second
contract Loans {
    @holds(asset)

    function setRate(uint256 value) external {
        require(value <= @wad, "rate");
        $rate = value;
    }

    function borrow(uint256 amount) external {
        require($debt[msg.sender] == 0, "open");
        $debt[msg.sender] = amount;
        $since[msg.sender] = block.timestamp;
        @pull(asset, @mulWad(amount, $rate));
        @pay(asset, amount);
    }

    function close() external {
        uint256 yearly = @mulWad($debt[msg.sender], $rate);
        uint256 elapsed = @sub(block.timestamp, $since[msg.sender]);
        uint256 interest = @slip(@mulDiv(yearly, elapsed, 365 days), @mul(yearly, elapsed));
        @pull(asset, @add($debt[msg.sender], interest));
        $debt[msg.sender] = 0;
    }
}
